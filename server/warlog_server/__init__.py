"""The server: connections, rooms and storage. It knows no game."""
