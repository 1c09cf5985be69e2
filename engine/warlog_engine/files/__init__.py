"""Reading the files that people type, and a ruleset's own data."""
