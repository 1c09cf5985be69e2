"""Double elimination: the ties of a bracket, and where its results have sent each player."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import Feed, Round, Side, Tie


def ties(state: Tournament) -> tuple[Tie, ...]:
    settings = state.settings
    if not state.seeds or "double_elimination" not in (settings.format, settings.cut_format):
        return ()
    return layout(max(1, (len(state.seeds) - 1).bit_length()), settings.grand_final_reset)


@lru_cache
def layout(depth: int, has_reset: bool) -> tuple[Tie, ...]:
    """For a winners' bracket of `depth` rounds. The losers' runs beside it, a step behind."""
    found: list[Tie] = []

    def add(side: Side, name: str, step: int, pairs: Sequence[tuple[Feed, ...]]) -> list[Tie]:
        start = 1 + sum(tie.step == step for tie in found)
        added = [Tie(step, table, side, name, feeds) for table, feeds in enumerate(pairs, start)]
        found.extend(added)
        return added

    def stage(number: int, last: int) -> str:
        return "final" if number == last else f"round {number}"

    upper: list[list[Tie]] = []
    pairs: Sequence[tuple[Feed, ...]]
    for step in range(1, depth + 1):
        pairs = _neighbours(_from(upper[-1], "winner")) if upper else [()] * 2 ** (depth - 1)
        upper.append(add("winners", f"Winners' {stage(step, depth)}", step, pairs))
    left, last = _from(upper[0], "loser"), 2 * depth - 2
    for number in range(1, last + 1):
        if number % 2:
            pairs = _neighbours(left)
        else:
            dropping = _crossed(_from(upper[number // 2], "loser"), number // 2)
            pairs = list(zip(dropping, left, strict=True))
        left = _from(add("losers", f"Losers' {stage(number, last)}", number + 1, pairs), "winner")
    final = add("final", "Grand final", 2 * depth, [(*_from(upper[-1], "winner"), *left)])
    if has_reset:
        again = (*_from(final, "loser"), *_from(final, "winner"))
        add("final", "Grand final reset", 2 * depth + 1, [again])
    return tuple(found)


def _from(ties: Sequence[Tie], takes: Literal["winner", "loser"]) -> list[Feed]:
    return [Feed(tie.step, tie.table, takes) for tie in ties]


def _neighbours(feeds: list[Feed]) -> list[tuple[Feed, ...]]:
    return list(zip(feeds[::2], feeds[1::2], strict=True))


def _crossed(dropping: list[Feed], wave: int) -> list[Feed]:
    """Each wave drops into a part of the losers' bracket that holds nobody whom they have beaten,
    while there is one: first the other half, then another quarter, and so on."""
    bits = len(dropping).bit_length() - 1
    flips = sum((wave >> bit & 1) << (bits - 1 - bit) for bit in range(bits))
    return [dropping[place ^ flips] for place in range(len(dropping))]


class Progress(Struct, frozen=True):
    """One player's."""

    reach: int
    """The step at which they went out, or would if they won no more."""
    side: Side | Literal["out"]
    is_unbeaten: bool
    feed: Feed | None = None
    """What takes them to their next tie, if they are waiting for one."""


def progress(state: Tournament, rounds: Sequence[Round]) -> dict[int, Progress]:
    """After these rounds, of everyone who is in the bracket."""
    at = {(tie.step, tie.table): tie for tie in ties(state)}
    fed = {feed: tie for tie in at.values() for feed in tie.feeds}
    found, beaten = dict[int, Progress](), set[int]()

    def reach(tie: Tie) -> int:
        return fed[Feed(tie.step, tie.table, "loser")].step if tie.side == "winners" else tie.step

    for round in rounds:
        for match in state.matches_of(round) if round.step else ():
            tie = at[round.step, match.table]
            # The grand final is reset only if the player from the winners' bracket loses it.
            goes_on = match.through and (tie.side != "final" or match.through != round.field[0])
            for entrant in match.players:
                has_won = entrant == match.through
                feed = Feed(tie.step, tie.table, "winner" if has_won else "loser")
                if match.result is not None and not has_won:
                    beaten.add(entrant)
                is_unbeaten = entrant not in beaten
                if goes_on and feed in fed:
                    found[entrant] = Progress(reach(fed[feed]), fed[feed].side, is_unbeaten, feed)
                elif match.result is None or has_won:
                    found[entrant] = Progress(reach(tie) + has_won, tie.side, is_unbeaten)
                else:
                    found[entrant] = Progress(reach(tie), "out", is_unbeaten)
    return found


def next_round(state: Tournament) -> tuple[int, tuple[int | None, ...]] | None:
    """Its step, and two places for each table. A step that nobody comes to is passed over."""
    waiting = {one.feed: number for number, one in progress(state, state.begun).items() if one.feed}
    steps = [tie.step for tie in ties(state) if any(feed in waiting for feed in tie.feeds)]
    if not steps:
        return None
    step = min(steps)
    return step, tuple(waiting.get(f) for tie in ties(state) if tie.step == step for f in tie.feeds)
