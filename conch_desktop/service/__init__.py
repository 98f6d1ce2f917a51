"""The running memory, with no Qt. Assistants reach it by `assistant_api.py`, and the person by `owner_api.py`."""

PUBLIC_MODULES = (
    "assistant_api",
    "display",
    "host",
    "owner.assistants",
    "owner.backups",
    "owner.files",
    "owner.keys",
    "owner.memories",
    "owner.projects",
    "owner.servers",
    "owner.settings",
    "owner.sync",
    "owner.terminal",
    "owner.transfer",
    "owner.upkeep",
    "owner_api",
    "parameters",
    "unlocker",
)
