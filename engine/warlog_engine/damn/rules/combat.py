"""What the dice of a blow do."""

from msgspec.structs import replace

from warlog_engine.damn import events
from warlog_engine.damn.rules import cohesion, damage, hiding, marks, moments, morale, sight
from warlog_engine.damn.rules.damage import PLAIN, Twists
from warlog_engine.damn.rules.fray import Fray, Happening
from warlog_engine.damn.rules.moments import Moment
from warlog_engine.damn.rules.pools import Blow
from warlog_engine.damn.state import Unit
from warlog_engine.grids.squares import Rect, distance_squared
from warlog_engine.vocabulary import Pool, Rolled

SPILL = 2
WRECK_DICE = 1


def strike(fray: Fray, at: Moment, blow: Blow) -> None:
    """A weapon's attack."""
    if fray.battle.setup.script is not None:
        fray.offend(at.unit, [save.victim for save in blow.saves])
    if blow.slays_by is not None and at.foe is not None:
        hurt(fray, at.foe, at.foe.health, blow.slays_by, at)
        return
    if _land(fray, at, blow, "attack") == 0 and blow.reroll_by is not None:
        fray.emit(events.Used(at.unit.id, blow.reroll_by))
        _land(fray, at, blow, "attack")
    for save in blow.saves:
        victim = save.victim
        morale.note_attack(fray, at, victim)
        if victim.kit.triggers and victim.health:
            fray.react("struck", facing_back(at, victim))


def blast(fray: Fray, at: Moment, blow: Blow, rule: str) -> None:
    """The dice of an ability, or of an attack that a scenario grants."""
    _land(fray, at, blow, rule)
    for save in () if fray.is_reacting else blow.saves:
        morale.note_attack(fray, at, save.victim)


def facing_back(at: Moment, victim: Unit) -> Moment:
    rect = at.battle.places.rects.get(victim.id)
    return Moment(at.battle, victim, rect, at.unit, at.rect, at.weapon)


def _land(fray: Fray, at: Moment, blow: Blow, rule: str) -> int:
    """Roll a blow out, and give the damage that it dealt."""
    first, total, spills = blow.saves[0].twists, 0, []
    purpose = "attack" if rule == "attack" else "damage"
    roll = _roll(fray, at.unit, blow.pool, purpose, first.attack_need, first.worse_attack)
    hits, critical_dice = roll.result, len(roll.faces) * (first.criticals and _is_all_sixes(roll))
    for save in blow.saves:
        victim, twists = save.victim, save.twists
        # An earlier victim's death may have taken this one too.
        if not victim.health:
            continue
        blocks, rolls = 0, (roll.number, 0)
        if save.pool:
            armor = _roll(fray, victim, save.pool, "armor", twists.armor_need, twists.worse_armor)
            blocks, rolls = armor.result, (roll.number, armor.number)
        amount = damage.dealt(hits, blocks, critical_dice, twists)
        if rule == "attack":
            if amount > victim.health and not twists.ally:
                spills.append((amount - victim.health, victim, fray.battle.rect(victim)))
            _wound(fray, at, victim, amount, replace(twists, again=False), rolls)
        else:
            hurt(fray, victim, amount, rule, at, twists, rolls)
        total += amount
    if "overkill" in fray.battle.setup.rules:
        for spill in sorted(spills, key=lambda spill: -spill[0]):
            if _spill(fray, at, *spill):
                break
    return total


def _is_all_sixes(roll: Rolled) -> bool:
    return all(face == 6 for face in roll.faces)


def _roll(fray: Fray, unit: Unit, pool: Pool, purpose: str, need: int, twice: bool) -> Rolled:
    roll = fray.roll(unit, pool, purpose, need)
    if twice and roll.faces:
        again = fray.roll(unit, pool, f"{purpose} reroll", need)
        return min(roll, again, key=lambda one: (one.result, _is_all_sixes(one)))
    return roll


def _wound(
    fray: Fray, at: Moment, victim: Unit, amount: int, twists: Twists, rolls: tuple[int, int]
) -> None:
    battle, is_fatal = fray.battle, amount >= victim.health
    rect = battle.rect(victim)
    hurt(fray, victim, amount, "attack", at, twists, rolls)
    if amount and not is_fatal and victim.health:
        is_heavy = 2 * amount > victim.max_health and "suppression" in battle.setup.rules
        # Not if its last turn was the one that it lost to suppression.
        if is_heavy and victim.used_on.get("suppressed") != victim.turns - 1:
            marks.afflict(fray, victim, "suppressed", 1, "suppression")
        fray.react(
            "wounded", replace(at, foe=victim, foe_rect=rect, intent="direct" * (victim is at.foe))
        )


def _spill(fray: Fray, at: Moment, excess: int, slain: Unit, rect: Rect) -> bool:
    """False if nobody is near enough."""
    battle = fray.battle
    melee = at.weapon is not None and at.weapon.range == 0
    enemies = [
        other
        for other in moments.near(battle, rect, SPILL)
        if other.side != at.unit.side and other is not slain
        if not (melee and other.airborne) and not is_immune(other)
        if not sight.is_screened(at, battle.rect(other))
    ]
    if enemies:
        nearest = min(enemies, key=lambda other: distance_squared(rect, battle.rect(other)))
        hurt(fray, nearest, excess, "overkill", at)
    return bool(enemies)


def is_immune(unit: Unit) -> bool:
    return bool(unit.marks) and any(mark.gives.get("immune") for mark in unit.marks.values())


def suffer(fray: Fray, unit: Unit, rule: str, dice: int) -> None:
    """Damage that comes from nobody: one for each success, with no armor."""
    if unit.health:
        roll = fray.roll(unit, [(rule, dice)], "damage")
        hurt(fray, unit, roll.result, rule, rolls=(roll.number, 0))


def hurt(
    fray: Fray,
    unit: Unit,
    amount: int,
    rule: str,
    by: Moment | None = None,
    twists: Twists = PLAIN,
    rolls: tuple[int, ...] = (),
) -> None:
    battle, health = fray.battle, max(0, unit.health - amount)
    if not health:
        hiding.reveal(fray, [unit])
    # Who did it matters only for the score, and the common record is kept small.
    killer = by.unit.id if by and not health else None
    was_ready = unit.id in battle.forces[unit.seat].ready
    fray.emit(
        events.Damaged(
            unit.id, amount, health, rule, killer, None if twists == PLAIN else twists, rolls
        )
    )
    if not amount:
        return
    if health:
        if unit.kit.triggers:
            fray.react("hurt", moments.moment(battle, unit))
        return
    for passenger in [battle.units[id] for id in unit.passengers]:
        if unit.fell_at and hiding.put_near(fray, passenger, unit.fell_at, 2, "unloaded"):
            suffer(fray, passenger, "wreck", WRECK_DICE)
        else:
            hurt(fray, passenger, passenger.health, "wreck", by)
    fray.react("slain", Moment(battle, unit, unit.fell_at))
    if not unit.health:
        _mourn(fray, unit, by)
    elif was_ready:
        fray.emit(events.Readied(unit.id))


def _mourn(fray: Fray, unit: Unit, by: Moment | None) -> None:
    force = fray.battle.forces[unit.owner]
    fray.note(Happening("slain", unit, (by.unit,) if by else ()))
    if by is not None and by.unit.side != unit.side:
        fray.note(Happening("slew", by.unit, (unit,)))
    if by is not None and by.unit.side != unit.side and by.unit.health:
        fray.react("slew", replace(by, foe=unit, foe_rect=unit.fell_at))
    if unit.id == force.leader:
        cohesion.change(fray, unit.owner, -cohesion.LEADER_DOWN, "leader_lost")
        morale.shake_force(fray, unit.owner, "leader_lost")
    # Only the death that takes the round's losses past half.
    if not unit.is_inert and 2 * force.standing < force.began_round_with <= 2 * (
        force.standing + 1
    ):
        morale.shake_force(fray, unit.owner, "losses")
