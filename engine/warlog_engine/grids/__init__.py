"""Distances and shapes on squares and hexes."""
