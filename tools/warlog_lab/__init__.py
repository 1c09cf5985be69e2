"""Demos and simulations."""
