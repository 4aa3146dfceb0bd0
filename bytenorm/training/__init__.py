"""What the training stages share: the run, its text, counting, mining and quantizing."""
