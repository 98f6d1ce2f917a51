"""Memories and what can happen to them, as plain data."""
