"""Changing an assistant's settings files, and nothing else in them."""
