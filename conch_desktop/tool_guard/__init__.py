"""Judges an assistant's tool calls: shell commands, what leaves, and Conch's own files."""

PUBLIC_MODULES = (
    "calls",
    "decide",
    "intent",
    "locked",
    "own_files",
    "paths",
    "shell.effects",
    "shell.grammar",
    "shell.words",
)
