"""Ranking and comparing poker hands."""
