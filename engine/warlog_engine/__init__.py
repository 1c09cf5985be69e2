"""The rules. Nothing here does I/O, reads a clock or has randomness of its own."""

__version__ = "2.0.0"
