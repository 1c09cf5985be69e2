"""Swiss pairing, as a matching of least cost."""

from collections.abc import Sequence
from itertools import combinations

from msgspec import Struct, field, json

Pair = tuple[int, int | None]

# Each tier outweighs any sum of those below it over 256 pairs, within the library's 127 bits.
_TIER_BITS = (8, 20, 40, 10, 16, 20)
_TOP = 1 << sum(_TIER_BITS)


class Contender(Struct):
    entrant: int
    half_points: int = 0
    club: str = ""
    """Only where club-mates are to be kept apart."""
    met: dict[int, int] = field(default_factory=dict)
    """How often, by opponent."""
    byes: int = 0
    firsts: int = 0
    """How many more times they have had the first seat than the second."""
    was_first: bool = False
    forfeits: int = 0
    """Won."""


class Field(Struct):
    draw: int
    contenders: list[Contender]
    """In the order of their lots."""


def owed_a_bye(contenders: Sequence[Contender]) -> list[Contender]:
    """Those who may have the bye, if there is one: by fewest byes, then fewest wins by forfeit."""
    fewest = min((one.byes, one.forfeits) for one in contenders)
    return [one for one in contenders if (one.byes, one.forfeits) == fewest and len(contenders) % 2]


def _cost(*tiers: int) -> int:
    total = 0
    for bits, tier in zip(_TIER_BITS, tiers, strict=True):
        total = (total << bits) + tier
    return total


def pair(contenders: Sequence[Contender]) -> list[Pair]:
    """Fewest rematches; then a low bye, close scores, club-mates apart, seats, and the lots."""
    import rustworkx  # slow to import, and seldom needed

    count = len(contenders)
    widest = max(one.firsts for one in contenders) - min(one.firsts for one in contenders)
    costs = [
        (
            i,
            j,
            _cost(
                one.met.get(other.entrant, 0),
                0,
                (one.half_points - other.half_points) ** 2,
                bool(one.club) and one.club == other.club,
                widest - abs(one.firsts - other.firsts),
                j - i,
            ),
        )
        for (i, one), (j, other) in combinations(enumerate(contenders), 2)
    ]
    # The bye is one more player, with the last lot and no need of either seat.
    floor = min(one.half_points for one in contenders)
    eligible = {one.entrant for one in owed_a_bye(contenders)}
    costs += [
        (i, count, _cost(0, one.half_points - floor, 0, 0, widest - abs(one.firsts), count - i))
        for i, one in enumerate(contenders)
        if one.entrant in eligible
    ]
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(count + count % 2))
    graph.add_edges_from(costs)
    matched = rustworkx.max_weight_matching(graph, True, weight_fn=lambda cost: _TOP - cost)
    return [
        (contenders[i].entrant, contenders[j].entrant if j < count else None)
        for i, j in sorted(map(sorted, matched))
    ]


def solve(problem: bytes) -> bytes:
    asked = json.decode(problem, type=Field)
    return json.encode({"type": "matching", "draw": asked.draw, "pairs": pair(asked.contenders)})


def seated(contenders: Sequence[Contender], pairs: Sequence[Pair]) -> list[Pair]:
    """Leaders at table 1 and the bye last. The first seat goes to whoever has had it less."""
    known = {one.entrant: (one, lot) for lot, one in enumerate(contenders)}

    def claim(entrant: int) -> tuple[int, bool, int]:
        one, lot = known[entrant]
        return one.firsts, one.was_first, lot

    def table(pair: Pair) -> tuple[bool, list[int], int]:
        scores = sorted(-known[one][0].half_points for one in pair if one)
        return pair[1] is None, scores, known[pair[0]][1]

    turned = [(a, b) if b is None or claim(a) < claim(b) else (b, a) for a, b in pairs]
    return sorted(turned, key=table)
