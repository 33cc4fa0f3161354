"""Poker at the terminal: the commands' reports, and Hold'em against the bot.

Players count from 1 here, in text and in JSON.
"""
