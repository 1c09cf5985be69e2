"""Finding a game: the queue, challenges, and the ladders."""
