"""The learned judge of what is at stake. It can only raise a flag. `python -m training` makes its weights."""
