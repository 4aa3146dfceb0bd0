"""Decoding, delimited tables, and saving a file whole."""
