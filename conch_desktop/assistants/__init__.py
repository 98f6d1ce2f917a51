"""One adapter for each assistant: its settings files, its hook payloads and its replies."""
