"""The whole check of a ruleset."""

from collections.abc import Iterable
from functools import partial

from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_engine.table import model
from warlog_engine.vocabulary import DICE_EVENTS, Data, accepted
from warlog_lab.checking.breaches import Breach, blaming
from warlog_lab.checking.inspecting import inspect
from warlog_lab.checking.repeating import Plan, repeat_elsewhere, repeat_here


def check(plan: Plan, seeds: Iterable[int]) -> int:
    """The number of decisions played. It raises the first `Breach`, or `Refused` for a bad plan."""
    decider = accepted(find_decider(BATTLE, plan.ruleset))
    _check_names(plan.ruleset)
    with blaming("crash", "When the battle is set up"):
        setup = decider.prepare({"options": plan.options})
    accepted(setup)
    played, decisions = [], 0
    for seed in seeds:
        repeat_here(plan, seed)
        game = inspect(partial(plan.start, seed), seed, plan.most)
        decisions += len(game.steps) - 2 * len(game.sides)
        played.append(seed)
    repeat_elsewhere(plan, played)
    return decisions


def _check_names(id: str) -> None:
    ruleset = rulesets()[id]
    if ruleset.id != id:
        raise Breach("names", f"Its `id` is {ruleset.id!r}, but its entry point is named {id!r}.")
    commands: list[type[Data]] = [*model.COMMANDS, *ruleset.commands]
    events: list[type[Data]] = [*DICE_EVENTS, *model.EVENTS, *ruleset.events]
    for kinds in (commands, events):
        by_tag: dict[object, type] = {}
        for kind in kinds:
            tag = kind.__struct_config__.tag
            if (first := by_tag.setdefault(tag, kind)) is not kind:
                whose = f"{first.__module__}.{first.__name__}"
                raise Breach("names", f"{kind.__name__} has the tag {tag!r}, which is {whose}'s.")
