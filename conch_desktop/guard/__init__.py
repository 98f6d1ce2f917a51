"""The check: a memory and its evidence in, a verdict out. Pure. `policy.py` says what is held."""
