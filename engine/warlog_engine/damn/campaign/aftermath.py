"""What a battle leaves behind: casualties, experience, cohesion, and the island."""

from msgspec import convert

from warlog_engine.campaign.context import Context
from warlog_engine.campaign.rules import Party
from warlog_engine.campaign.view import Match
from warlog_engine.damn.campaign import fighting, region, sheets
from warlog_engine.damn.campaign.sheets import MOST_COHESION_LOST, IslandSheet, UnitSheet
from warlog_engine.damn.model.state import Battle
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import Data, Json, plain

SOLO_XP, SQUAD_XP, OBJECTIVE_XP = 1, 2, 3
VICTORY_COHESION = 3
ONLY_WOUNDED = 3


class UnitResult(Data, frozen=True):
    kills: int = 0
    is_slain: bool = False


class ArmyResult(Data, frozen=True):
    units: list[UnitResult]
    """In the order of the army's list."""
    cohesion_lost: int = 0
    """In this battle alone. It is negative if more was regained."""
    met_its_secret: bool = False


class Debrief(Data, frozen=True):
    armies: list[ArmyResult]
    is_outright: bool = False
    """It did not go to the round limit."""


def debrief(battle: Battle) -> Json | None:
    if not battle.round:
        return None
    results = []
    for force, army in zip(battle.players, battle.setup.armies, strict=True):
        units = (battle.units[id] for id in force.units[: army.count if army else 0])
        outcomes = [UnitResult(unit.kills, not (unit.health or unit.is_removed)) for unit in units]
        _, is_met = battle.scenario.disclosed.get(force.side, ("", False))
        at_first = max(0, force.full_cohesion - (army.cohesion_lost if army else 0))
        results.append(ArmyResult(outcomes, at_first - force.cohesion, is_met))
    return plain(Debrief(results, battle.result is None or battle.result.reason != "round_limit"))


def settle(context: Context, ground: str, match: Match, winner: int | None, facts: Json) -> None:
    debriefed, island = convert(facts, Debrief), fighting.island_at(context, ground)
    for seat, (entrant, party) in enumerate(zip(match.players, match.parties, strict=True)):
        result, has_won = debriefed.armies[seat], winner == seat
        _reward(context, party, result, has_won + result.met_its_secret)
        if army := sheets.army_of(context.state, entrant):
            lost = army.cohesion_lost + result.cohesion_lost - VICTORY_COHESION * has_won
            lost = max(0, min(MOST_COHESION_LOST, lost))
            verb = "Wins" if has_won else "Draws" if winner is None else "Loses"
            text = f"{verb} at {island.name}." + f" It is {lost} short of full cohesion." * bool(
                lost
            )
            context.change(
                army, text, victories=army.victories + has_won, cohesion_lost=lost, may_rally=True
            )
    victor = _occupy(context, island, match, winner, "Taken by")
    if debriefed.is_outright:
        _check_goal(context, island, victor)


def forfeited(context: Context, ground: str, match: Match, winner: int) -> None:
    """Or else a defender could keep an island by never fighting for it."""
    island = fighting.island_at(context, ground)
    _check_goal(context, island, _occupy(context, island, match, winner, "Forfeited to"))


def _check_goal(context: Context, island: IslandSheet, victor: int) -> None:
    if victor and sheets.region(context.state).goal_island == island.id:
        region.goal_met(context, victor)


def _occupy(
    context: Context, island: IslandSheet, match: Match, winner: int | None, how: str
) -> int:
    """Gives the entrant who has won it, or 0."""
    if winner is None or winner >= len(match.players):
        return 0
    victor = sheets.army_of(context.state, match.players[winner])
    if victor is None or victor.is_out:
        return 0
    if island.owner != victor.owner:
        region.hand_over(context, island, victor.owner, how)
    return victor.owner


def _reward(context: Context, party: Party, result: ArmyResult, objectives: int) -> None:
    outcomes = dict(zip(party, result.units, strict=True))
    for id, outcome in outcomes.items():
        _tend(context, context.get(UnitSheet, id), outcome)
    units = [context.get(UnitSheet, id) for id in party]
    earned = _for_kills(units, outcomes)
    for unit in (one for one in units if not one.is_lost):
        own, why = earned.get(unit.id, (0, ""))
        parts = [f"{own} {why}"] * bool(own)
        if bonus := OBJECTIVE_XP * objectives * unit.has("leader"):
            parts.append(f"{bonus} for {counted(objectives, 'objective')}")
        if parts:
            context.change(
                unit, f"Earns {own + bonus} XP: {', '.join(parts)}.", xp=unit.xp + own + bonus
            )


def _tend(context: Context, unit: UnitSheet, outcome: UnitResult) -> None:
    tally = {"battles": unit.battles + 1, "kills": unit.kills + outcome.kills}
    fought = f"Fights, with {counted(outcome.kills, 'kill')}"
    if not outcome.is_slain:
        context.change(unit, f"{fought}.", **tally)
    elif not unit.is_hq and context.roll([("fate", 1)], "casualty", unit, need=ONLY_WOUNDED).result:
        context.change(unit, f"{fought}, and is wounded.", is_wounded=True, **tally)
    else:
        context.change(unit, f"{fought}, and is lost.", is_lost=True, **tally)


def _for_kills(
    units: list[UnitSheet], outcomes: dict[int, UnitResult]
) -> dict[int, tuple[int, str]]:
    """Soldiers of one type are a squad. What will not divide goes to those with most kills."""
    squads: dict[object, list[UnitSheet]] = {}
    for unit in units:
        squads.setdefault(unit.profile.id if unit.has("soldier") else unit.id, []).append(unit)
    earned = {}
    for squad in squads.values():
        kills = sum(outcomes[unit.id].kills for unit in squad)
        if len(squad) == 1:
            earned[squad[0].id] = (SOLO_XP * kills, f"for {counted(kills, 'kill')}")
            continue
        left = sorted((u for u in squad if not u.is_lost), key=lambda u: -outcomes[u.id].kills)
        for place, unit in enumerate(left):
            share, over = divmod(SQUAD_XP * kills, len(left))
            earned[unit.id] = (
                share + (place < over),
                f"as its share of its squad's {counted(kills, 'kill')}",
            )
    return earned
