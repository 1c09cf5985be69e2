"""Reading and checking a homebrew pack."""
