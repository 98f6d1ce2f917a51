"""The person's settings. They are sealed, so that no assistant can edit them, and each change is logged."""

PUBLIC_MODULES = ("options", "permissions", "preferences", "projects", "rows", "sync")
