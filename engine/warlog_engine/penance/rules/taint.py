"""Gaining Heat and Taint, and what happens at 10 Taint."""

from warlog_engine.grids import hexes
from warlog_engine.penance import events
from warlog_engine.penance.events import Counter, Task
from warlog_engine.penance.profiles import Mutation
from warlog_engine.penance.rules import field, pilots, stats
from warlog_engine.penance.rules.run import ANY, Run
from warlog_engine.penance.state import Casket

AFTER_CORRUPTION = 5
NOVA_RADIUS = 3
NOVA_SELF_DAMAGE = 6

_NOVA_TASKS = ("nova", "end_nova")
_MUTATIONS: tuple[Mutation, ...] = ("clawed_limb", "third_eye", "void_touched")
_CHECKED: dict[stats.Band, Counter] = {"danger": "danger_checked", "critical": "critical_checked"}


def gain_heat(run: Run, casket: Casket, amount: int, rule: str) -> None:
    if amount:
        run.add(casket, "heat", amount + stats.extra_heat(casket), rule)


def gain_taint(run: Run, casket: Casket, amount: int, rule: str) -> None:
    if casket.destroyed or casket["taint"] == stats.MAX_TAINT:
        return
    gained, carried = divmod(
        amount * casket.loadout.faction.halves_gained + casket["half_taint"], 2
    )
    run.set(casket, "half_taint", carried, rule)
    if gained:
        run.set(casket, "taint", min(stats.MAX_TAINT, casket["taint"] + gained), rule)
        if casket["taint"] == stats.MAX_TAINT:
            _save(run, casket)
        _check_band(run, casket)


def lose_taint(run: Run, casket: Casket, amount: int, rule: str) -> None:
    reset_taint(run, casket, max(0, casket["taint"] - amount), rule)


def reset_taint(run: Run, casket: Casket, value: int, rule: str) -> None:
    if not casket.destroyed:
        run.set(casket, "taint", value, rule)
        _check_band(run, casket)


def _check_band(run: Run, casket: Casket) -> None:
    checked = _CHECKED.get(stats.taint_band(casket))
    if checked is not None and not casket[checked] and stats.nerve(run.battle, casket):
        run.set(casket, checked, 1, "high_taint")
        pilots.check_grit(run, casket, "high_taint")


def _save(run: Run, casket: Casket) -> None:
    battle, faction = run.battle, casket.loadout.faction
    run.add(casket, "corruption_saves", 1, "save")
    if faction.saves_only_in not in ("", field.ground(battle.setup.map, casket.cell).id):
        run.play.emit(events.Ruled(casket.id, "save", "none"))
    else:
        steady = stats.nerve(battle, casket) in ("veteran", "hardened", "unbreakable")
        pool = pilots.check_pool(battle, casket, "save")
        bands = [(faction.save - steady - 1, "failed"), (ANY, "passed")]
        if run.table(casket, "save", bands, pool=pool, keep=1 - len(pool)) == "passed":
            return
    result = run.table(casket, "corruption", [(2, "puppet"), (4, "nova"), (ANY, "mutation")])
    if result == "puppet":
        run.set(casket, "puppet", 1, "corruption")
    elif result == "nova":
        # It waits for any Nova that is under way or already waiting.
        ahead = [n for n, task in enumerate(run.agenda, 1) if task.do in _NOVA_TASKS]
        run.agenda.insert(max(ahead, default=0), Task("nova", casket.id))
    else:
        _mutate(run, casket)


def _mutate(run: Run, casket: Casket) -> None:
    pilots.flip_wound(run, casket, among=stats.SEVERE)
    bands = [(2 * number, name) for number, name in enumerate(_MUTATIONS, 1)]
    held = len(casket.mutations)
    while len(casket.mutations) == held < len(_MUTATIONS) and not casket.destroyed:
        result = run.table(casket, "mutation", bands)
        for mutation in _MUTATIONS:
            if mutation == result and mutation not in casket.mutations:
                run.play.emit(events.Mutated(casket.id, mutation))
    reset_taint(run, casket, AFTER_CORRUPTION, "mutation")


def nova(run: Run, casket: Casket, task: Task) -> None:
    run.then(Task("end_nova", casket.id))
    if casket.id in run.battle.erupted:
        return
    run.play.emit(events.Erupted(casket.id))
    caught = [
        other
        for other in run.battle.standing()
        if other is not casket and hexes.distance(other.cell, casket.cell) <= NOVA_RADIUS
    ]
    blast = (
        run.play.roll([("nova", 3)], "nova", casket.controller, piece=casket.id).result
        if caught
        else 0
    )
    run.then(
        *(Task("harm", other.id, blast, "nova") for other in caught),
        Task("harm", casket.id, NOVA_SELF_DAMAGE, "nova"),
    )


def end_nova(run: Run, casket: Casket, task: Task) -> None:
    reset_taint(run, casket, 0, "nova")


def settle_novas(run: Run) -> None:
    if run.battle.erupted and not any(task.do in _NOVA_TASKS for task in run.agenda):
        run.play.emit(events.NovasEnded())
