"""What an evaluation prints, and the files that it writes."""
