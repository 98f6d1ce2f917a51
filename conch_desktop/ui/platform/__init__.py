"""What differs between desktops."""
