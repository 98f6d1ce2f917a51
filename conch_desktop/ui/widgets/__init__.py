"""The look, and the controls that several screens share."""
