"""Text that went through the wrong encoding, and can be brought back exactly."""
