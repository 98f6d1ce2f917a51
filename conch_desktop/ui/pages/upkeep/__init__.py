"""The Upkeep page: the tidy-up and the checkup."""
