"""Named data sets, labelled pairs and their alignment, and unlabelled text."""
