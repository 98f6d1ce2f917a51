"""The What it knows page."""
