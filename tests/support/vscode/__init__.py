"""The real VS Code, as code-server in Chromium, against the scripted model."""
