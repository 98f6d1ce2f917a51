"""Finds whose words a memory is: what the person asserted or asked to keep, and which passage explains the rest."""
