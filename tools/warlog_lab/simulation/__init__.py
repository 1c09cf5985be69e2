"""Many bot battles in process, and what they say of armies, scenarios and bots."""
