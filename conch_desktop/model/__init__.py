"""Memories and what can happen to them, as plain data."""

PUBLIC_MODULES = (
    "actions",
    "damage",
    "events",
    "held_write",
    "memory",
    "options",
    "project",
    "reasons",
    "revision",
    "sources",
)
