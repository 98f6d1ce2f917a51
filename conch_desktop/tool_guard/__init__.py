"""Judges an assistant's tool calls: shell commands, what leaves, and Conch's own files."""
