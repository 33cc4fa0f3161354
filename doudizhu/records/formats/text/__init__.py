"""The DeepRocket paper's text format."""
