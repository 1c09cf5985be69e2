"""From a scenario to a battle's armies and script."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.lists import expansion
from warlog_engine.damn.model.profiles import Army, Line
from warlog_engine.damn.model.script import SCORE, Role, Script
from warlog_engine.damn.rules import mustering
from warlog_engine.damn.scenarios.files.schema import RoleSpec, Scenario
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import Refused


def armies(role: RoleSpec, players: int) -> list[Army]:
    """Each unit goes to the player that it names, or else to the one who has least so far."""
    hands: list[list[Line]] = [[] for _ in range(players)]

    def strength(hand: list[Line]) -> int:
        return sum(1 + line.profile.cost for line in hand if not line.profile.is_inert)

    for unit, riders in sorted(
        mustering.with_passengers(role.units), key=lambda pair: not pair[0].player
    ):
        if unit.player or unit.profile.is_inert:
            hand = hands[max(0, unit.player - 1) % players]
        else:
            hand = min(hands, key=strength)
        hand += [unit, *riders]
    if not all(map(strength, hands)):
        wanted = counted(players, "player")
        raise Refused("bad_setup", f"{role.name} has too few units to share among {wanted}.")
    themes = tuple(catalogue().themes[id] for id in dict.fromkeys(role.themes))
    return [
        Army(
            role.name,
            _gathered(hand),
            *expansion.written_out([line.profile for line in hand]),
            themes,
        )
        for hand in hands
    ]


def _gathered(hand: list[Line]) -> tuple[Line, ...]:
    runs = (
        list(run)
        for _, run in groupby(hand, lambda line: (line.profile, line.aboard, bool(line.at)))
    )
    return tuple(
        Line(
            run[0].profile, len(run), tuple(cell for line in run for cell in line.at), run[0].aboard
        )
        for run in runs
    )


def _logged(role: RoleSpec) -> Role:
    kept = {field: getattr(role, field) for field in Role.__struct_fields__}
    return replace(Role(**kept), brings_lists=not role.units)


def script(name: str, own: Scenario | None, extras: Sequence[Scenario]) -> Script | None:
    """The scenario's own, with the optional rules after it."""
    if own is None and not extras:
        return None
    whole = Script(name=name)
    if own is not None:
        fields = {field: getattr(own, field) for field in Script.__struct_fields__}
        whole = replace(Script(**fields), roles=tuple(map(_logged, own.roles)))
    for extra in extras:
        has_score = any(counter.id == SCORE for counter in whole.counters)
        counters = tuple(one for one in extra.counters if not (has_score and one.id == SCORE))
        taken = {one.id for one in (*whole.rules, *whole.traps, *whole.counters)}
        if clash := next((one for one in (*extra.rules, *counters) if one.id in taken), None):
            problem = f"{whole.name} and {extra.name} both have a {clash.name}"
            raise Refused("bad_setup", f"{problem}. Rename it, or turn that option off.")
        whole = replace(
            whole,
            counters=whole.counters + counters,
            rules=whole.rules + extra.rules,
            beasts=whole.beasts or extra.beasts,
            abilities=whole.abilities | extra.abilities,
            summons=whole.summons | extra.summons,
        )
    return whole
