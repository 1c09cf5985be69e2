"""What a scenario's own events do to the state."""

from msgspec.structs import replace

from warlog_engine.damn.scenarios import events
from warlog_engine.damn.scenarios.plot import Item, Snare, pair, use
from warlog_engine.damn.state import Battle
from warlog_engine.vocabulary import Event

_NEWS_KEPT = 6


def evolve(battle: Battle, event: Event) -> None:
    plot = battle.plot
    match event:
        case events.StageSet():
            plot.is_staged, plot.placers = True, list(event.placers)
            for seat, kind in event.traps:
                battle.forces[seat].traps.append(kind)
        case events.PlacingDone(seat, what):
            plot.placers.remove(seat)
            plot.placed_beasts += [seat] * (what == "beast")
            battle.steps += 1
        case events.RuleUsed(rule, side, zone):
            plot.fired[use(rule, side, zone)] = battle.round
            battle.steps += 1
        case events.Told():
            plot.news = [*plot.news, (battle.round, event.text)][-_NEWS_KEPT:]
        case events.Counted():
            plot.counts[event.counter][event.side] = event.value
        case events.ZoneOwned(zone, side):
            plot.owners[zone] = side
        case events.ZoneClosed(zone, None):
            del plot.closed[zone]
        case events.ZoneClosed(zone, int(until)):
            plot.closed[zone] = until
        case events.ItemMoved(item, unit, how, cell):
            plot.items[item] = Item(plot.items[item].kind, cell, unit if how == "taken" else None)
        case events.ItemDestroyed(item):
            del plot.items[item]
        case events.TrapLaid(kind, layer):
            plot.laid += 1
            if layer is not None:
                battle.forces[layer].traps.remove(kind)
        case events.TrapHidden(id, kind, cell):
            plot.snares[id] = Snare(kind, cell)
        case events.TrapFound(id):
            # The public events alone never laid it.
            plot.snares.pop(id, None)
        case events.SecretDealt(side, rule):
            plot.secrets[side] = rule
        case events.SecretShown(side, rule, is_met):
            plot.disclosed[side] = (rule, is_met)
        case events.PactOffered(side, to):
            plot.offers[pair(side, to)] = battle.round
            battle.steps += 1
        case events.PactMade((one, other), until):
            plot.pacts[pair(min(one, other), max(one, other))] = until
            plot.offers.pop(pair(other, one), None)
            battle.steps += 1
        case events.PactEnded(sides, why):
            del plot.pacts[key := pair(min(sides), max(sides))]
            if why == "betrayed" and key not in plot.feuds:
                plot.feuds.append(key)


def let_go(battle: Battle, unit: str) -> None:
    """What a unit carries stays where it leaves the battle."""
    plot = battle.plot
    if (id := plot.carried_by(unit)) is not None:
        rects, carrier = battle.places.rects, battle.units[unit].aboard
        wreck = carrier and (rects.get(carrier) or battle.units[carrier].fell_at)
        rect = rects.get(unit) or wreck
        item = plot.items[id]
        plot.items[id] = replace(item, cell=rect[:2] if rect else item.cell, carrier=None)
