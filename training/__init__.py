"""Trains the check's scorer from corpus/."""
