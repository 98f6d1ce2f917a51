"""The sealed store: its key, its rows, the activity chain, consent, and the one gate."""
