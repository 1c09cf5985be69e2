"""People's text: keeping it text, and checking names."""
