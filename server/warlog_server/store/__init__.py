"""Where logs and guests are kept."""
