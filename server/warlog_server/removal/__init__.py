"""Removing text, logs and people for good, and giving a player their own data."""
