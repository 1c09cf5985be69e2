"""The pairings that need no search: a round robin's circle, and a knockout's bracket."""

from collections.abc import Sequence

Place = int | None


def circle_round(circle: Sequence[Place], index: int) -> list[tuple[Place, Place]]:
    """Round `index`, from 0, of an even circle. The last place stands still, and the rest turn."""
    turning = len(circle) - 1
    still = (circle[index], circle[-1]) if index % 2 == 0 else (circle[-1], circle[index])
    pairs = [still]
    for step in range(1, len(circle) // 2):
        ahead, behind = circle[(index + step) % turning], circle[(index - step) % turning]
        pairs.append((behind, ahead) if step % 2 else (ahead, behind))
    return pairs


def bracket(seeds: Sequence[int]) -> tuple[Place, ...]:
    """Neighbours meet. The best seeds get any byes, and meet one another last."""
    order = [0]
    while len(order) < max(2, len(seeds)):
        order = [seed for place in order for seed in (place, 2 * len(order) - 1 - place)]
    return tuple(seeds[place] if place < len(seeds) else None for place in order)
