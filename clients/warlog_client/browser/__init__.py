"""Getting the client in `web/` to a browser: served, or packed into one page with a log."""
