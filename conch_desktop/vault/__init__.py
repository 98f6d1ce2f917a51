"""Sealed rows, their log and their backups. It knows nothing of memories."""
