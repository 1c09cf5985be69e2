"""The tournament decider: entrants, pairings, results and standings (docs/tournaments.md)."""
