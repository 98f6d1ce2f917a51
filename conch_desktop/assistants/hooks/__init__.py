"""Turns each client's hook payloads into events that are common to them all."""
