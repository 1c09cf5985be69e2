"""Scenarios: data over shared parts, and the running of it."""
