"""The terminal client. It draws views and walks options, and knows no game."""
