"""The socket and its methods, on the thread that also owns the store."""
