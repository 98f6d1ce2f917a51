"""Reads a shell command without running it: `grammar.py` finds its programs, and `effects.py` what they would do."""
