"""Sealed rows, their log and their backups. It knows nothing of memories."""

PUBLIC_MODULES = (
    "backup.managed",
    "backup.restoring",
    "database",
    "inspection",
    "keys.key",
    "keys.key_slots",
    "keys.os_keyring",
    "keys.service_keys",
    "keys.unlock",
    "ledger.chain",
    "location",
    "side_table",
    "switching",
    "vault",
)
