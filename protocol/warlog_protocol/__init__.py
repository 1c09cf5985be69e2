"""What a server and its clients agree on (docs/protocol.md)."""
