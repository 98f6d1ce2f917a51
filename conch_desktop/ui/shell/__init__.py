"""The tray, notices and window, and their link to the service."""
