"""The experiments that a round robin, or a change of one value, calls for."""

from collections.abc import Callable, Sequence
from itertools import combinations

from msgspec.structs import replace

from warlog_engine.registry import BATTLE, find_decider
from warlog_engine.vocabulary import Json, Refusal, Refused, accepted
from warlog_lab.bots import find_bots
from warlog_lab.simulation import stats
from warlog_lab.simulation.games import Experiment, contender, design, distinct, one_each

Plan = list[Experiment]


def _round_robin(names: Sequence[str], meet: Callable[[int, int], Experiment], games: int) -> Plan:
    """Games are numbered on from one pair to the next, so that no two pairs share their dice."""
    names, pairs = distinct(names), combinations(range(len(names)), 2)
    return [
        replace(meet(a, b), names=(names[a], names[b]), swaps=True, first=1 + turn * games)
        for turn, (a, b) in enumerate(pairs)
    ]


def of_armies(
    ruleset: str, texts: Sequence[str], options: Json, bots: Sequence[str], seed: int, games: int
) -> Plan:
    if len(texts) < 3:
        return [design(ruleset, texts, options, bots, seed)]
    each = one_each(bots, len(texts), "armies")

    def meet(a: int, b: int) -> Experiment:
        return design(ruleset, (texts[a], texts[b]), options, (each[a], each[b]), seed)

    return _round_robin([contender(ruleset, text, options)[0] for text in texts], meet, games)


def of_bots(
    ruleset: str, bots: Sequence[str], army: str | None, options: Json, seed: int, games: int
) -> Plan:
    find_bots(ruleset, bots)
    battle = design(ruleset, () if army is None else (army, army), options, bots[:1], seed)
    if (sides := len(battle.names)) != 2:
        raise Refused("bad_setup", f"Bots are rated in battles of two sides, and this has {sides}.")
    return _round_robin(bots, lambda a, b: replace(battle, bots=(bots[a], bots[b])), games)


def varied(
    plan: Callable[[Json], Plan], options: Json, name: str, values: dict[str, object]
) -> dict[str, Plan]:
    """By each value as it was typed. A name with a dot is a stat, and any other an option."""
    found: dict[str, Plan] = {}
    for typed, value in values.items():
        made = (
            _with_stat(plan, options, name, value) if "." in name else plan(options | {name: value})
        )
        for other in found:
            if _in_play(found[other]) == _in_play(made):
                why = f"{name}={other} and {name}={typed} give these armies the same battle."
                raise Refused("bad_setup", why)
        found[typed] = made
    return found


def _without_pack(game: Json) -> Json:
    return {name: part for name, part in game.items() if name != "pack"}


def _in_play(plan: Plan) -> list[Json]:
    """Armies that were named hold all that they use of a pack."""
    games = [setup["game"] for one in plan for setup in one.setups]
    return list(map(_without_pack, games)) if plan[0].swaps else games


def _with_stat(plan: Callable[[Json], Plan], options: Json, stat: str, value: object) -> Plan:
    usual = plan(options)
    ruleset, games = usual[0].ruleset, [setup["game"] for one in usual for setup in one.setups]

    def change(setup: Json) -> Json:
        setup = setup | {
            "game": stats.with_stat(ruleset, setup["game"], stat, value) or setup["game"]
        }
        if isinstance(refusal := accepted(find_decider(BATTLE, ruleset)).open(setup), Refusal):
            raise Refused(refusal.code, f"{stat} cannot be {value}. {refusal.message}")
        return setup

    if any(stats.with_stat(ruleset, _without_pack(game), stat, value) for game in games):
        return [replace(one, setups=list(map(change, one.setups))) for one in usual]
    if stats.with_stat(ruleset, games[0], stat, value):
        # Only the pack has it. Some stats, such as the armor of gear, count as a list is read.
        return plan(options | {"pack": change(usual[0].setups[0])["game"]["pack"]})
    raise stats.unknown_stat(ruleset, games, stat)
