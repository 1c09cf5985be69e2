"""What a seat may do next, and its odds."""
