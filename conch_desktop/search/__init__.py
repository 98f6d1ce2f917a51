"""Finding memories. Indexes are built in memory and never written to disk."""

PUBLIC_MODULES = ("embedder", "finder", "matches", "models", "queries", "questions", "relevance", "tokens")
