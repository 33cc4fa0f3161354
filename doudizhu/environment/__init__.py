"""The engine and the planes as numpy arrays, for people who write their own learner."""
