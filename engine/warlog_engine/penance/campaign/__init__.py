"""Penance in a campaign."""
