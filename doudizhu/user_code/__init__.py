"""The code that a `python:` name stands for: importing it, and reporting its failures."""
