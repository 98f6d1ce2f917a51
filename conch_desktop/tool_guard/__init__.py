"""Judges an assistant's tool calls: shell commands, what leaves, and Conch's own files."""

PUBLIC_MODULES = ("calls", "decide", "own_files", "paths", "shell")
