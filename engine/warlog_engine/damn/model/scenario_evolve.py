"""What a scenario's own events do to the state."""

from msgspec.structs import replace

from warlog_engine.damn.model import events
from warlog_engine.damn.model.scenario_state import Item, LaidTrap, pair, use
from warlog_engine.damn.model.state import Battle
from warlog_engine.vocabulary import Event

_NEWS_KEPT = 6


def evolve(battle: Battle, event: Event) -> None:
    scenario = battle.scenario
    match event:
        case events.StageSet():
            scenario.is_staged, scenario.placers = True, list(event.placers)
            for seat, kind in event.traps:
                battle.forces[seat].traps.append(kind)
        case events.PlacingDone(seat, what):
            scenario.placers.remove(seat)
            scenario.placed_beasts += [seat] * (what == "beast")
            battle.steps += 1
        case events.RuleUsed(rule, side, zone):
            scenario.fired[use(rule, side, zone)] = battle.round
            battle.steps += 1
        case events.Narrated():
            scenario.news = [*scenario.news, (battle.round, event.text)][-_NEWS_KEPT:]
        case events.Counted():
            scenario.counts[event.counter][event.side] = event.value
        case events.ZoneOwned(zone, side):
            scenario.owners[zone] = side
        case events.ZoneClosed(zone, None):
            del scenario.closed[zone]
        case events.ZoneClosed(zone, int(until)):
            scenario.closed[zone] = until
        case events.ItemMoved(item, unit, how, cell):
            scenario.items[item] = Item(
                scenario.items[item].kind, cell, unit if how == "taken" else None
            )
        case events.ItemDestroyed(item):
            del scenario.items[item]
        case events.TrapLaid(kind, layer):
            scenario.laid += 1
            if layer is not None:
                battle.forces[layer].traps.remove(kind)
        case events.TrapHidden(id, kind, cell):
            scenario.laid_traps[id] = LaidTrap(kind, cell)
        case events.TrapFound(id):
            # The public events alone never laid it.
            scenario.laid_traps.pop(id, None)
        case events.SecretDealt(side, rule):
            scenario.secrets[side] = rule
        case events.SecretShown(side, rule, is_met):
            scenario.disclosed[side] = (rule, is_met)
        case events.AllianceOffered(side, to):
            scenario.offers[pair(side, to)] = battle.round
            battle.steps += 1
        case events.AllianceMade((one, other), until):
            scenario.alliances[pair(min(one, other), max(one, other))] = until
            scenario.offers.pop(pair(other, one), None)
            battle.steps += 1
        case events.AllianceEnded(sides, why):
            del scenario.alliances[key := pair(min(sides), max(sides))]
            if why == "betrayed" and key not in scenario.betrayals:
                scenario.betrayals.append(key)


def let_go(battle: Battle, unit: str) -> None:
    """What a unit carries stays where it leaves the battle."""
    scenario = battle.scenario
    if (id := scenario.carried_by(unit)) is not None:
        rects, carrier = battle.places.rects, battle.units[unit].aboard
        wreck = carrier and (rects.get(carrier) or battle.units[carrier].fell_at)
        rect = rects.get(unit) or wreck
        item = scenario.items[id]
        scenario.items[id] = replace(item, cell=rect[:2] if rect else item.cell, carrier=None)
