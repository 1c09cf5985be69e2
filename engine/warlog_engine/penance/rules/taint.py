"""Gaining Heat and Taint, and what happens at 10 Taint."""

from warlog_engine.grids import hexes
from warlog_engine.penance.model import events
from warlog_engine.penance.model.events import Counter, Task
from warlog_engine.penance.model.profiles import Mutation
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import pilots, stats, terrain
from warlog_engine.penance.rules.context import ANY, Context

AFTER_CORRUPTION = 5
NOVA_RADIUS = 3
NOVA_SELF_DAMAGE = 6

_NOVA_TASKS = ("nova", "end_nova")
_MUTATIONS: tuple[Mutation, ...] = ("clawed_limb", "third_eye", "void_touched")
_CHECKED: dict[stats.TaintBand, Counter] = {
    "danger": "danger_checked",
    "critical": "critical_checked",
}


def gain_heat(context: Context, casket: Casket, amount: int, rule: str) -> None:
    if amount:
        context.add(casket, "heat", amount + stats.extra_heat(casket), rule)


def gain_taint(context: Context, casket: Casket, amount: int, rule: str) -> None:
    if casket.destroyed or casket["taint"] == stats.MAX_TAINT:
        return
    gained, carried = divmod(
        amount * casket.loadout.faction.halves_gained + casket["half_taint"], 2
    )
    context.set(casket, "half_taint", carried, rule)
    if gained:
        context.set(casket, "taint", min(stats.MAX_TAINT, casket["taint"] + gained), rule)
        if casket["taint"] == stats.MAX_TAINT:
            _save(context, casket)
        _check_band(context, casket)


def lose_taint(context: Context, casket: Casket, amount: int, rule: str) -> None:
    reset_taint(context, casket, max(0, casket["taint"] - amount), rule)


def reset_taint(context: Context, casket: Casket, value: int, rule: str) -> None:
    if not casket.destroyed:
        context.set(casket, "taint", value, rule)
        _check_band(context, casket)


def _check_band(context: Context, casket: Casket) -> None:
    checked = _CHECKED.get(stats.taint_band(casket))
    if checked is not None and not casket[checked] and stats.grit_band(context.battle, casket):
        context.set(casket, checked, 1, "high_taint")
        pilots.check_grit(context, casket, "high_taint")


def _save(context: Context, casket: Casket) -> None:
    battle, faction = context.battle, casket.loadout.faction
    context.add(casket, "corruption_saves", 1, "save")
    if faction.saves_only_in not in ("", terrain.ground(battle.setup.map, casket.cell).id):
        context.emit(events.Ruled(casket.id, "save", "none"))
    else:
        steady = stats.grit_band(battle, casket) in ("veteran", "hardened", "unbreakable")
        pool = pilots.check_pool(battle, casket, "save")
        bands = [(faction.save - steady - 1, "failed"), (ANY, "passed")]
        if context.table(casket, "save", bands, pool=pool, keep=1 - len(pool)) == "passed":
            return
    result = context.table(casket, "corruption", [(2, "puppet"), (4, "nova"), (ANY, "mutation")])
    if result == "puppet":
        context.set(casket, "puppet", 1, "corruption")
    elif result == "nova":
        # It waits for any Nova that is under way or already waiting.
        ahead = [n for n, task in enumerate(context.agenda, 1) if task.do in _NOVA_TASKS]
        context.agenda.insert(max(ahead, default=0), Task("nova", casket.id))
    else:
        _mutate(context, casket)


def _mutate(context: Context, casket: Casket) -> None:
    pilots.flip_wound(context, casket, among=stats.SEVERE)
    bands = [(2 * number, name) for number, name in enumerate(_MUTATIONS, 1)]
    held = len(casket.mutations)
    while len(casket.mutations) == held < len(_MUTATIONS) and not casket.destroyed:
        result = context.table(casket, "mutation", bands)
        for mutation in _MUTATIONS:
            if mutation == result and mutation not in casket.mutations:
                context.emit(events.Mutated(casket.id, mutation))
    reset_taint(context, casket, AFTER_CORRUPTION, "mutation")


def caught_by(battle: Battle, erupting: Casket) -> list[Casket]:
    return [
        other
        for other in battle.standing()
        if other is not erupting and hexes.distance(other.cell, erupting.cell) <= NOVA_RADIUS
    ]


def nova(context: Context, casket: Casket, task: Task) -> None:
    context.then(Task("end_nova", casket.id))
    if casket.id in context.battle.erupted:
        return
    context.emit(events.Erupted(casket.id))
    caught = caught_by(context.battle, casket)
    blast = context.roll(casket, "nova", [("nova", 3)]).result if caught else 0
    context.then(
        *(Task("harm", other.id, blast, "nova") for other in caught),
        Task("harm", casket.id, NOVA_SELF_DAMAGE, "nova"),
    )


def end_nova(context: Context, casket: Casket, task: Task) -> None:
    reset_taint(context, casket, 0, "nova")


def settle_novas(context: Context) -> None:
    if context.battle.erupted and not any(task.do in _NOVA_TASKS for task in context.agenda):
        context.emit(events.NovasEnded())
