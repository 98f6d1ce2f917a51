"""The Settings page: a file for each section."""
