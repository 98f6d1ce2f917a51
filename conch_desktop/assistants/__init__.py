"""One adapter for each assistant: its settings files, its hook payloads and its replies."""

PUBLIC_MODULES = (
    "assistant",
    "connecting",
    "hooks.dispatch",
    "hooks.payloads",
    "hooks.session",
    "hooks.unanswered",
    "registry",
    "settings.edits",
    "settings.files",
    "status",
    "wiring",
)
