"""The poker variants, on the same card core as Dou Dizhu."""
