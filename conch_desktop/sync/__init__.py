"""One memory on several computers, through a folder that another program carries. Begin with `exchange.py`."""

PUBLIC_MODULES = ("joining", "status", "sync")
