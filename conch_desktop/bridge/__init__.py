"""The way in for other processes. Standard library only, so that it starts fast."""

PUBLIC_MODULES = ("address", "arguments", "client", "hook", "launcher", "mcp", "tools", "windows_pipe")
