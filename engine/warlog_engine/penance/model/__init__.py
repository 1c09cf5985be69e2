"""What is logged and what it adds up to: profiles, commands, events, the state and `evolve`."""
