"""The Sync page, and its dialogs."""
