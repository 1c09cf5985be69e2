"""What follows a battle, in a log beside its sealed one: chat, and the offer of a rematch."""
