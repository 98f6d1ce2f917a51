"""Builds and wires the parts: the app, and the demo."""

PUBLIC_MODULES = ("demo", "run", "startup", "systemd")
