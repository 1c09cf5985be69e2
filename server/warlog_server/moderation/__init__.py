"""What the operator does about people, and what players do about one another."""
