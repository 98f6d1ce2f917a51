"""Memories and what can happen to them, as plain data."""

PUBLIC_MODULES = (
    "actions",
    "damage",
    "damage_report",
    "events",
    "held_write",
    "memory",
    "options",
    "project",
    "reasons",
    "revision",
    "sources",
)
