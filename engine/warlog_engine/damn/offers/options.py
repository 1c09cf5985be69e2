"""Prompts, and the first of the choices that answer them."""

from msgspec.structs import replace

from warlog_engine.choices import Choice, Option, Upload
from warlog_engine.contract import Prompt
from warlog_engine.damn.catalogue import Catalogue, with_pack
from warlog_engine.damn.lists import armies
from warlog_engine.damn.model import commands
from warlog_engine.damn.model.profiles import Army
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.offers import (
    deploy_options,
    group_options,
    order_options,
    placing_options,
    turn_options,
)
from warlog_engine.damn.offers.previews import confirm
from warlog_engine.damn.rules import mustering, placing, turns
from warlog_engine.damn.setup import battle_options
from warlog_engine.text.placeholders import as_typed
from warlog_engine.view import NEUTRAL, REFEREE
from warlog_engine.vocabulary import Command, Json, Refused, accepted, plain

_OWN_LIST = Upload("Bring your own list (TOML or CSV)…", {"type": "bring_list"})


def waiting(battle: Battle) -> list[Prompt]:
    if battle.result is not None:
        return []
    if battle.round:
        return [_turn_prompt(battle)]
    if battle.mustering:
        return [
            Prompt(f"muster-{seat}", seat, "muster", "Choose your army", _any_squad(battle, seat))
            for seat in range(len(battle.forces))
            if mustering.is_awaited(battle, seat)
        ]
    if placers := battle.scenario.placers:
        nothing = plain(commands.Place(placing.NOTHING))
        label = f"Place terrain or a beast ({placers.count(placers[0])} to go)"
        return [Prompt(f"place-{battle.steps}", placers[0], "place", label, nothing)]
    owing = ((seat, one) for seat, one in enumerate(battle.forces) if one.reserve or one.traps)
    return [deploy_options.prompt_for(seat, force) for seat, force in owing]


def _any_squad(battle: Battle, seat: int) -> Json:
    first = next(iter(battle_options.ready_made(battle.setup, seat)), None)
    return plain(commands.PickSquad(first)) if first else {"type": "concede"}


def _turn_prompt(battle: Battle) -> Prompt:
    active, seat = battle.active, battle.to_act
    unit = battle.units[active.unit if active else next(iter(battle.forces[seat].ready))]
    seat = REFEREE if battle.forces[seat].side == NEUTRAL else seat
    wait = {"type": "turn", "unit": unit.id, "action": "wait"}
    if active:
        return Prompt(f"orders-{battle.steps}", seat, "turn", f"Order {unit.name}", wait, unit.id)
    label = "Choose a unit to act"
    if not battle.is_one_band:
        label += f". It is the turn of those with Notoriety {battle.band}"
    return Prompt(f"turn-{battle.steps}", seat, "turn", label, wait)


def next_choice(battle: Battle, prompt: Prompt, partial: Command | None) -> Choice:
    if prompt.seat == REFEREE:
        prompt = replace(prompt, seat=battle.neutral_seat)
    match partial:
        case None:
            return _first_choice(battle, prompt)
        case commands.Turn():
            return turn_options.turn_choice(battle, prompt, partial)
        case commands.Place():
            return placing_options.choice(battle, prompt, partial)
        case commands.LayTrap():
            return deploy_options.trap_choice(battle, prompt, partial)
        case commands.Decree():
            return order_options.choice(battle, prompt, partial)
        case commands.Quick():
            return turn_options.quick_choice(battle, prompt, partial)
        case commands.Group() | commands.Standing():
            return group_options.choice(battle, prompt, partial)
        case commands.Deploy():
            return deploy_options.choice(battle, prompt, partial)
        case commands.BringList() | commands.PickSquad() if prompt.kind == "muster":
            return _army_choice(battle, prompt, partial)
        case commands.Activate():
            unit = turns.require_unbegun(battle, prompt.seat, partial)
            option = Option(f"Start the turn of {unit.name}", plain(partial), True, piece=unit.id)
            return confirm(prompt, option)
        case commands.DeployRest() | commands.CarryOn() | commands.Ally():
            for option in _first_choice(battle, prompt).options:
                if option.command == plain(partial):
                    return confirm(prompt, option)
    raise Refused("wrong_phase", f"That is not among your options now: {prompt.label.lower()}.")


def _army_choice(
    battle: Battle, prompt: Prompt, order: commands.BringList | commands.PickSquad
) -> Choice:
    army = armies.brought(order, _book(battle))
    accepted(mustering.check_army(battle.setup, prompt.seat, army))
    return confirm(prompt, _army_option("Field ", army, order))


def _book(battle: Battle) -> Catalogue:
    return with_pack(as_typed(battle.setup.pack))


def _muster_choice(battle: Battle, prompt: Prompt) -> Choice:
    ready = battle_options.ready_made(battle.setup, prompt.seat)
    squads = [_army_option("", army, commands.PickSquad(id)) for id, army in ready.items()]
    if battle.setup.pack is None:
        return Choice(prompt.id, "list", prompt.label, squads, _OWN_LIST)
    own = [
        replace(_army_option("Homebrew: ", army, commands.PickSquad(id)), rule=id)
        for id, army in battle_options.from_pack(battle.setup, prompt.seat, _book(battle)).items()
    ]
    upload = replace(_OWN_LIST, command=plain(commands.BringList(from_pack=True)))
    return Choice(prompt.id, "list", prompt.label, own + squads, upload)


def _army_option(verb: str, army: Army, order: Command) -> Option:
    label = f"{verb}{army.name}, {army.cost} BP"
    return Option(label, plain(order), done=True, note=armies.describe(army))


def _first_choice(battle: Battle, prompt: Prompt) -> Choice:
    if prompt.kind == "muster":
        return _muster_choice(battle, prompt)
    if prompt.kind == "place":
        return placing_options.first_choice(battle, prompt)
    if prompt.kind == "deploy":
        return deploy_options.first_choice(battle, prompt)
    if battle.active is not None:
        unit = battle.units[battle.active.unit]
        if len(options := turn_options.first_options(battle, unit)) == 1:
            return turn_options.first_order(battle, prompt, unit)
        return Choice(prompt.id, "piece", prompt.label, options)
    options = group_options.first_options(battle, prompt.seat)
    for unit_id in battle.forces[prompt.seat].ready:
        options += turn_options.first_options(battle, battle.units[unit_id])
    options += order_options.first_options(battle, prompt.seat)
    return Choice(prompt.id, "piece", prompt.label, options)
