"""The opened store: the vault, the gate and the settings, put together."""

PUBLIC_MODULES = ("access_log", "store")
