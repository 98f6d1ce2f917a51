"""The logged rows, and how they are verified and repaired."""
