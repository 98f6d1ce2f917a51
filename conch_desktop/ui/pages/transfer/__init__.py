"""Importing, exporting and restoring."""
