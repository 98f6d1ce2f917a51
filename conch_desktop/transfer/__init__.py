"""Bringing memories in from files, and writing them out."""

PUBLIC_MODULES = ("discovery", "encoding", "export", "offers", "plan")
