"""Setting a scenario on the table, once the armies are known."""

from warlog_engine.damn import events as core
from warlog_engine.damn.rules import arrivals, deployment, hiding
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.rules.mustering import forward
from warlog_engine.damn.scenarios import events, traps
from warlog_engine.damn.scenarios.scope import roll_among
from warlog_engine.damn.state import Battle
from warlog_engine.play import Play


def set_stage(fray: Fray) -> None:
    battle, script = fray.battle, fray.battle.plot.script
    seats = [seat for seat, force in enumerate(battle.players) if not force.withdrawn]
    for seat in seats:
        _post(fray, seat)
    nobody = len(battle.setup.sides)
    arrivals.bring(fray, (nobody,), script.neutrals, (), script)
    to_lay = []
    for trap in script.traps:
        team = [seat for seat in seats if battle.forces[seat].side == traps.owner(battle, trap.id)]
        for number in range(trap.count):
            if team:
                to_lay.append((team[number % len(team)], trap.id))
            elif trap.role is None or trap.role == "neutral":
                traps.lay_by_die(fray, trap)
    _deal_secrets(fray)
    if battle.setup.placing:
        first = seats.index(roll_among(fray, seats, "placing", "placing", nobody))
        seats = seats[first:] + seats[:first]
    fray.emit(events.StageSet(seats * battle.setup.placing, to_lay))


def _post(fray: Fray, seat: int) -> None:
    """Units whose place the scenario gives."""
    battle, army = fray.battle, fray.battle.setup.armies[seat]
    ids, carrier = iter(battle.forces[seat].units), ""
    facing = forward(battle.setup.map, battle.forces[seat].side)
    for line in army.lines if army else ():
        for number in range(line.count):
            id = next(ids)
            if line.aboard:
                fray.emit(core.Boarded(id, carrier))
                continue
            carrier = id
            if line.at:
                # A footprint is typed as it lies on the map.
                is_square = line.profile.size[0] == line.profile.size[1]
                fray.emit(core.Deployed(id, line.at[number], facing if is_square else "north"))
                if deployment.lurks(battle.units[id]):
                    hiding.hide(fray, battle.units[id])


def _deal_secrets(fray: Fray) -> None:
    battle, plot = fray.battle, fray.battle.plot
    for side in range(len(battle.scores)):
        if keys := [r.key for r in plot.script.rules if r.secret and plot.is_for(r.roles, side)]:
            team = battle.team(side)
            fray.emit(
                events.SecretDealt(side, roll_among(fray, keys, "secret", "secret", team[0], team)),
                team,
            )


def show_secrets(battle: Battle, play: Play) -> None:
    for side, rule in battle.plot.secrets.items():
        if side not in battle.plot.disclosed:
            play.emit(events.SecretShown(side, rule, is_met=False))
