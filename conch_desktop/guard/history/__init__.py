"""Finds what only shows beside other memories: a plant in pieces, and the slow burn."""
