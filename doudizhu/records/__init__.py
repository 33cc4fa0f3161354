"""Finished games: one `Record` type, its file formats and the packed store."""
