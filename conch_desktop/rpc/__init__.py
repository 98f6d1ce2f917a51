"""The socket and its methods."""

PUBLIC_MODULES = ("listener", "methods")
