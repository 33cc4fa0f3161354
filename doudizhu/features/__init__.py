"""From views to the arrays that networks read. Every array is uint8 and holds only 0 and 1."""
