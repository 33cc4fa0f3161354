"""Poker at the terminal: the reports of the commands, and Hold'em against the bot."""
