"""Finds what counts in anyone's words: secrets, hidden characters, lookalikes, encoded text and beacons."""
