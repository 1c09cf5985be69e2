"""Ratings, by openskill. They are shown and never logged, so its arithmetic may change."""

from functools import lru_cache

Rating = tuple[float | None, float | None]
Game = tuple[int, int, bool]
"""Two entrants, and whether they drew. If not, the first of them won."""


def ratings(
    brought: tuple[Rating, ...], rounds: tuple[tuple[Game, ...], ...]
) -> list[tuple[float, float]]:
    """Each entrant's mu and sigma, in the order of their numbers."""
    return [(round(mu, 2), round(sigma, 2)) for mu, sigma in _after(brought, rounds)]


@lru_cache(maxsize=32)
def _after(
    brought: tuple[Rating, ...], rounds: tuple[tuple[Game, ...], ...]
) -> list[tuple[float, float]]:
    """Each round starts from the one before, which is likely still in the cache."""
    from openskill.models import PlackettLuce  # slow to import, and seldom needed

    model = PlackettLuce()
    before = _after(brought, rounds[:-1]) if len(rounds) > 1 else brought
    rated = [model.rating(mu, sigma) for mu, sigma in before]
    for one, other, is_drawn in rounds[-1] if rounds else ():
        teams = [[rated[one - 1]], [rated[other - 1]]]
        (rated[one - 1],), (rated[other - 1],) = model.rate(teams, ranks=[0, int(not is_drawn)])
    return [(rating.mu, rating.sigma) for rating in rated]
