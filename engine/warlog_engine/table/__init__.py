"""The battle decider: what every game shares, wrapped around a ruleset."""
