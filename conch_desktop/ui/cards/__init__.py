"""The cards that ask the person."""
