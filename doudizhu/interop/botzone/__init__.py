"""Botzone's protocol, as its judge and as a bot."""
