"""The tray, notifications, card and window: the only place with widgets."""

PUBLIC_MODULES = (
    "cards.card",
    "cards.guarded",
    "platform.language",
    "shell.application",
    "shell.desktop",
    "shell.events",
    "shell.upgrades",
)
