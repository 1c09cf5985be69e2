"""What a command does, and whether it may."""
