"""A linked series of battles, and the sheets that it keeps. What is on them is up to the game."""
