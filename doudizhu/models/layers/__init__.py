"""The networks that families are built from."""
