"""What runs a log of any kind, and what one log sends to another."""
