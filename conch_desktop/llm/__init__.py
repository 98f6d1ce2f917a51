"""The optional language model. Nothing here runs until the person chooses one."""

PUBLIC_MODULES = ("endpoint", "http", "second_look", "tasks")
