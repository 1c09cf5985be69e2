"""Bots playing through a real server."""
