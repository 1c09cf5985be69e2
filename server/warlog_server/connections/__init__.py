"""From a socket or an HTTP request to a checked request, and back."""
