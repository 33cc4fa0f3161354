"""DouZero's engine, agents and deal files."""
