"""People and agents at a table, and a player's history. It knows neither HTTP nor the terminal."""
