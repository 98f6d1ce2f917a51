"""Finding memories. Indexes are built in memory and never written to disk."""
