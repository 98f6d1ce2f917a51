"""Trains the check's judge from corpus/."""
