"""Conch Desktop. The only public Python name is `__version__`; programs use the commands and the socket."""

__version__ = "0.2.0"
