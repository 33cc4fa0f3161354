"""From stored games to samples: the turns in them, drawn for a batch or written as planes."""
