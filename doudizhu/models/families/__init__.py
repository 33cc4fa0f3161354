"""One module for each model family. `models.registry` lists them."""
