"""Guards the memory files that assistants keep for themselves."""

PUBLIC_MODULES = ("changes", "partial", "passages", "patches", "places", "scan", "watch", "writes")
