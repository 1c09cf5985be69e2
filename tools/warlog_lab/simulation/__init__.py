"""Many bot battles in process, and what they say of two armies."""
