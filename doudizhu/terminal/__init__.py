"""The front for a terminal or a pipe: games by keyboard, printed reports, and a Botzone bot."""
