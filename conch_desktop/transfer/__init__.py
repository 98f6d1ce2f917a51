"""Bringing memories in from files, and writing them out."""

PUBLIC_MODULES = ("dates", "discovery", "encoding", "export", "offers", "plan")
