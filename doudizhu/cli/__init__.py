"""Thin commands. They import what they need when run, so that `--help` answers at once."""
