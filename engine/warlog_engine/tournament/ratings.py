"""Ratings, by openskill. They are shown and never logged, so its arithmetic may change."""

from functools import lru_cache

Rating = tuple[float | None, float | None]
Game = tuple[int, int, bool]
"""Two entrants, and whether they drew. If not, the first of them won."""


@lru_cache(maxsize=16)
def ratings(brought: tuple[Rating, ...], games: tuple[Game, ...]) -> list[tuple[float, float]]:
    """Each entrant's mu and sigma, in the order of their numbers."""
    from openskill.models import PlackettLuce  # slow to import, and seldom needed

    model = PlackettLuce()
    rated = [model.rating(mu, sigma) for mu, sigma in brought]
    for one, other, is_drawn in games:
        teams = [[rated[one - 1]], [rated[other - 1]]]
        (rated[one - 1],), (rated[other - 1],) = model.rate(teams, ranks=[0, int(not is_drawn)])
    return [(round(rating.mu, 2), round(rating.sigma, 2)) for rating in rated]
