"""Exported players: what such a file promises, and the agent that plays one without torch."""
