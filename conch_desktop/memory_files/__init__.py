"""Guards the memory files that assistants keep for themselves."""
