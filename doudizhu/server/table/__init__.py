"""The table in the browser. The page holds no rules and no hidden cards: it shows snapshots."""
