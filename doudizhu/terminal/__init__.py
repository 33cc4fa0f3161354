"""The front for a terminal or a pipe: games by keyboard, and a Botzone bot."""
