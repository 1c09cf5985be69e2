"""What the dice of a blow do."""

from msgspec.structs import replace

from warlog_engine.damn.model import events
from warlog_engine.damn.model.events import Modifiers
from warlog_engine.damn.model.state import Unit
from warlog_engine.damn.rules import cohesion, damage, hiding, marks, morale, sight
from warlog_engine.damn.rules.context import Context, Occurrence
from warlog_engine.damn.rules.damage import PLAIN
from warlog_engine.damn.rules.pools import Blow
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.grids.squares import Rect, distance_squared
from warlog_engine.vocabulary import Pool, Rolled

SPILL = 2
WRECK_DICE = 1


def strike(context: Context, at: Situation, blow: Blow) -> None:
    """A weapon's attack."""
    if context.battle.setup.script is not None:
        context.note_harm(at, [save.victim for save in blow.saves])
    if blow.slays_by is not None and at.foe is not None:
        hurt(context, at.foe, at.foe.health, blow.slays_by, at)
        return
    if _land(context, at, blow, "attack") == 0 and blow.reroll_by is not None:
        context.emit(events.Used(at.unit.id, blow.reroll_by))
        _land(context, at, blow, "attack")
    for save in blow.saves:
        victim = save.victim
        morale.note_attack(context, at, victim)
        if victim.kit.triggers and victim.health:
            context.react("struck", facing_back(at, victim))


def blast(context: Context, at: Situation, blow: Blow, rule: str) -> None:
    """The dice of an ability, or of an attack that a scenario grants."""
    _land(context, at, blow, rule)
    for save in () if context.is_reacting else blow.saves:
        morale.note_attack(context, at, save.victim)


def facing_back(at: Situation, victim: Unit) -> Situation:
    rect = at.battle.places.rects.get(victim.id)
    return Situation(at.battle, victim, rect, at.unit, at.rect, at.weapon)


def _land(context: Context, at: Situation, blow: Blow, rule: str) -> int:
    """Roll a blow out, and give the damage that it dealt."""
    first, total, spills = blow.saves[0].modifiers, 0, []
    purpose = "attack" if rule == "attack" else "damage"
    roll = _roll(context, at.unit, blow.pool, purpose, first.attack_need, first.worse_attack)
    hits, critical_dice = roll.result, len(roll.faces) * (first.criticals and _is_all_sixes(roll))
    for save in blow.saves:
        victim, modifiers = save.victim, save.modifiers
        # An earlier victim's death may have taken this one too.
        if not victim.health:
            continue
        blocks, rolls = 0, (roll.number, 0)
        if save.pool:
            armor = _roll(
                context, victim, save.pool, "armor", modifiers.armor_need, modifiers.worse_armor
            )
            blocks, rolls = armor.result, (roll.number, armor.number)
        amount = damage.dealt(hits, blocks, critical_dice, modifiers)
        if rule == "attack":
            if amount > victim.health and not modifiers.ally:
                spills.append((amount - victim.health, victim, context.battle.rect(victim)))
            once = replace(modifiers, again=False) if modifiers.again else modifiers
            _wound(context, at, victim, amount, once, rolls)
        else:
            hurt(context, victim, amount, rule, at, modifiers, rolls)
        total += amount
    if "overkill" in context.battle.setup.rules:
        for spill in sorted(spills, key=lambda spill: -spill[0]):
            if _spill(context, at, *spill):
                break
    return total


def _is_all_sixes(roll: Rolled) -> bool:
    return all(face == 6 for face in roll.faces)


def _roll(context: Context, unit: Unit, pool: Pool, purpose: str, need: int, twice: bool) -> Rolled:
    roll = context.roll(unit, pool, purpose, need)
    if twice and roll.faces:
        again = context.roll(unit, pool, f"{purpose} reroll", need)
        return min(roll, again, key=lambda one: (one.result, _is_all_sixes(one)))
    return roll


def _wound(
    context: Context,
    at: Situation,
    victim: Unit,
    amount: int,
    modifiers: Modifiers,
    rolls: tuple[int, int],
) -> None:
    battle, is_fatal = context.battle, amount >= victim.health
    rect = battle.rect(victim)
    hurt(context, victim, amount, "attack", at, modifiers, rolls)
    if amount and not is_fatal and victim.health:
        is_heavy = 2 * amount > victim.max_health and "suppression" in battle.setup.rules
        # Not if its last turn was the one that it lost to suppression.
        if is_heavy and victim.used_on.get("suppressed") != victim.turns - 1:
            marks.afflict(context, victim, "suppressed", 1, "suppression")
        if context.awaits("wounded", at.unit):
            intent = "direct" * (victim is at.foe)
            context.react("wounded", replace(at, foe=victim, foe_rect=rect, intent=intent))


def _spill(context: Context, at: Situation, excess: int, slain: Unit, rect: Rect) -> bool:
    """False if nobody is near enough."""
    battle = context.battle
    melee = at.weapon is not None and at.weapon.range == 0
    enemies = [
        other
        for other in battle.near(rect, SPILL)
        if other.side != at.unit.side and other is not slain
        if not (melee and other.airborne) and not is_immune(other)
        if not sight.is_screened(at, battle.rect(other))
    ]
    if enemies:
        nearest = min(enemies, key=lambda other: distance_squared(rect, battle.rect(other)))
        hurt(context, nearest, excess, "overkill", at)
    return bool(enemies)


def is_immune(unit: Unit) -> bool:
    return bool(unit.marks) and any(mark.gives.get("immune") for mark in unit.marks.values())


def suffer(context: Context, unit: Unit, rule: str, dice: int) -> None:
    """Damage that comes from nobody: one for each success, with no armor."""
    if unit.health:
        roll = context.roll(unit, [(rule, dice)], "damage")
        hurt(context, unit, roll.result, rule, rolls=(roll.number, 0))


def hurt(
    context: Context,
    unit: Unit,
    amount: int,
    rule: str,
    by: Situation | None = None,
    modifiers: Modifiers = PLAIN,
    rolls: tuple[int, ...] = (),
) -> None:
    battle, health = context.battle, unit.health - amount if amount < unit.health else 0
    if not health:
        hiding.reveal(context, [unit])
    # Who did it matters only for the score, and the common record is kept small.
    killer = by.unit.id if by and not health else None
    was_ready = unit.id in battle.forces[unit.seat].ready
    logged = None if modifiers == PLAIN else modifiers
    context.emit(events.Damaged(unit.id, amount, health, rule, killer, logged, rolls))
    if not amount:
        return
    if health:
        if unit.kit.triggers:
            context.react("hurt", Situation.of(battle, unit))
        return
    for passenger in [battle.units[id] for id in unit.passengers]:
        if unit.fell_at and hiding.put_near(context, passenger, unit.fell_at, 2):
            suffer(context, passenger, "wreck", WRECK_DICE)
        else:
            hurt(context, passenger, passenger.health, "wreck", by)
    context.react("slain", Situation(battle, unit, unit.fell_at))
    if not unit.health:
        _after_death(context, unit, by)
    elif was_ready:
        context.emit(events.Readied(unit.id))


def _after_death(context: Context, unit: Unit, by: Situation | None) -> None:
    force, weapon = context.battle.forces[unit.owner], by.weapon if by else None
    context.note(Occurrence("slain", unit, (by.unit,) if by else (), weapon=weapon))
    if by is not None and by.unit.side != unit.side:
        context.note(Occurrence("slew", by.unit, (unit,), weapon=weapon))
    if by is not None and by.unit.side != unit.side and by.unit.health:
        context.react("slew", replace(by, foe=unit, foe_rect=unit.fell_at))
    if unit.id == force.leader:
        cohesion.change(context, unit.owner, -cohesion.LEADER_DOWN, "leader_lost")
        morale.shake_force(context, unit.owner, "leader_lost")
    # Only the death that takes the round's losses past half.
    if not unit.is_inert and 0 < force.began_round_with - 2 * force.standing <= 2:
        morale.shake_force(context, unit.owner, "losses")
