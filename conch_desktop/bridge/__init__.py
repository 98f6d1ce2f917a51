"""The way in for other processes. Standard library only, so that it starts fast."""
