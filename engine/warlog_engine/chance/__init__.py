"""Dice, and exact odds."""
