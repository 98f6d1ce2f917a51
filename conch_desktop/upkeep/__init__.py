"""Keeps the memory in order without nagging: tidying, learning, rechecks, backups and the checkup."""
