"""Each file here is one assistant: a subclass of `Assistant`, found by `registry`."""
