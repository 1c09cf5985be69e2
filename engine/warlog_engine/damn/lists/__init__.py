"""Army lists: from what a player types to an army, or to every reason why not."""
