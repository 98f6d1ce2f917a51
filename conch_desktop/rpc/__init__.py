"""The socket and its methods."""
