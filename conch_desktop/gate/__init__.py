"""The one way in which a memory changes."""
