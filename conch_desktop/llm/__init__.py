"""The optional language model. Nothing here runs until the person chooses one."""
