"""The running memory, with no Qt."""
