"""Keeps the memory in order without nagging: tidying, learning, rechecks, backups and the checkup."""

PUBLIC_MODULES = ("backups", "checkup", "message_log", "runs", "tidy")
