"""The DeepRocket paper's text format: a deal, then `seat,cards` moves with the passes left out."""
