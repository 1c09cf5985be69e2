"""What the server sends out, if its operator asks: Web Push and webhooks."""
