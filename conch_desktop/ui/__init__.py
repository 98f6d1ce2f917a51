"""The tray, notifications, card and window: the only place with widgets, and the only one that answers."""
