"""Agents against agents: duplicate matches, their statistics and reports, and generated games."""
