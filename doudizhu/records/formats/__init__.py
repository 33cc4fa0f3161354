"""Each file format of records."""
