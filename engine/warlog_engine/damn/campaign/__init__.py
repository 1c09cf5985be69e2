"""DAMN! in a campaign: armies that fight for a region of islands."""
