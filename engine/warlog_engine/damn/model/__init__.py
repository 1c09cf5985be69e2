"""A battle's state, its commands and events, and the vocabularies that they are written in."""
