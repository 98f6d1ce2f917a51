"""The data key, and the ways of getting it."""
