"""Bringing memories in from files, and writing them out."""
