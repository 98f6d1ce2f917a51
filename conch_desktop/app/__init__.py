"""Builds and wires the parts: the app, and the demo."""
