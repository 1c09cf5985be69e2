"""Setting a scenario on the table, once the armies are known."""

from warlog_engine.damn.model import events
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import arrivals, deployment, hiding, traps
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.rules.mustering import forward
from warlog_engine.play import Play


def set_stage(context: Context) -> None:
    battle, script = context.battle, context.battle.scenario.script
    seats = [seat for seat, force in enumerate(battle.players) if not force.withdrawn]
    for seat in seats:
        _post(context, seat)
    arrivals.bring(context, (battle.neutral_seat,), script.neutrals, (), script)
    to_lay = []
    for trap in script.traps:
        team = [seat for seat in seats if battle.forces[seat].side == traps.owner(battle, trap.id)]
        for number in range(trap.count):
            if team:
                to_lay.append((team[number % len(team)], trap.id))
            elif trap.role is None or trap.role == "neutral":
                traps.lay_by_die(context, trap)
    _deal_secrets(context)
    if battle.setup.placing:
        first = seats.index(context.roll_among(seats, "placing", "placing", battle.neutral_seat))
        seats = seats[first:] + seats[:first]
    context.emit(events.StageSet(seats * battle.setup.placing, to_lay))


def _post(context: Context, seat: int) -> None:
    """Units whose place the scenario gives."""
    battle, army = context.battle, context.battle.setup.armies[seat]
    ids, carrier = iter(battle.forces[seat].units), ""
    facing = forward(battle.setup.map, battle.forces[seat].side)
    for line in army.lines if army else ():
        for number in range(line.count):
            id = next(ids)
            if line.aboard:
                context.emit(events.Boarded(id, carrier))
                continue
            carrier = id
            if line.at:
                # A footprint is typed as it lies on the map.
                is_square = line.profile.size[0] == line.profile.size[1]
                context.emit(events.Deployed(id, line.at[number], facing if is_square else "north"))
                if deployment.lurks(battle.units[id]):
                    hiding.hide(context, battle.units[id])


def _deal_secrets(context: Context) -> None:
    for side in range(len(context.battle.scores)):
        if keys := context.battle.scenario.secrets_for(side):
            team = context.battle.team(side)
            key = context.roll_among(keys, "secret", "secret", team[0], team)
            context.emit(events.SecretDealt(side, key), team)


def show_secrets(battle: Battle, play: Play) -> None:
    for side, rule in battle.scenario.secrets.items():
        if side not in battle.scenario.disclosed:
            play.emit(events.SecretShown(side, rule, is_met=False))
