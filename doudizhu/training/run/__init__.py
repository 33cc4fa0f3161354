"""A run on disk: its folder and log, starting and resuming it, and stopping early."""
