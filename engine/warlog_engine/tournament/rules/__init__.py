"""What each of a tournament's commands may do, and the events that it emits."""
