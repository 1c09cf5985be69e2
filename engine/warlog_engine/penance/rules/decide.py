"""Judging a command against the prompt that it answers.

`judge` gives either a refusal or the action itself, so options and play share every check.
"""

from collections.abc import Callable

from warlog_engine.penance.model import commands
from warlog_engine.penance.model.events import Task
from warlog_engine.penance.model.profiles import Card
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import (
    agenda,
    attacks,
    cards,
    damage,
    movement,
    mustering,
    piles,
    spends,
    standing,
)
from warlog_engine.penance.rules.context import Context
from warlog_engine.penance.rules.taint import gain_heat
from warlog_engine.play import Play
from warlog_engine.vocabulary import Command, Refusal

Action = Callable[[Context], None]

_WRONG_PROMPT = Refusal("wrong_phase", "That command does not answer the question you were asked.")


def decide(battle: Battle, seat: int, command: Command, play: Play) -> Refusal | None:
    action = judge(battle, seat, command)
    if isinstance(action, Refusal):
        return action
    context = Context(battle, play)
    action(context)
    if type(command) is commands.SetStanding:
        play.is_idle = not standing.is_answered(battle, battle.agenda[0])
    if not context.agenda and all(
        name in battle.caskets and battle.caskets[name].ready for name in battle.slots
    ):
        context.then(Task("round"))
    if context.agenda:
        agenda.work_through(context)
    return None


def judge(battle: Battle, seat: int, command: Command) -> Action | Refusal:
    if not battle.agenda:
        return _judge_setup(battle, seat, command)
    task = battle.agenda[0]
    casket = battle.caskets[task.casket]
    if seat != casket.controller:
        return Refusal("not_your_turn", "That decision is another seat's.")
    if isinstance(command, commands.SpendTaint):
        spend = spends.check_order(battle, casket, command)
        if isinstance(spend, Refusal):
            return spend
        return lambda context: spends.use(context, casket, spend[0], command.spend, spend[1])
    if isinstance(command, commands.SetStanding):
        given = standing.check(battle, seat, command)
        return given if isinstance(given, Refusal) else lambda context: context.emit(given)
    if task.do == "act":
        return _judge_action(battle, casket, command)
    answer = _judge_answer(battle, casket, task, command)
    return answer if isinstance(answer, Refusal) else _answered(answer)


def _answered(answer: Action) -> Action:
    def action(context: Context) -> None:
        del context.agenda[0]
        answer(context)

    return action


def _judge_setup(battle: Battle, seat: int, command: Command) -> Action | Refusal:
    match mustering.next_stage(battle, seat), command:
        case ("muster", name), commands.Muster(loadout):
            refusal = mustering.check_loadout(battle.setup, loadout)
            return refusal or (lambda context: mustering.muster(context, name, loadout))
        case ("deploy", name), commands.Deploy(to, facing):
            casket = battle.caskets[name]
            if to not in mustering.free_cells(battle, casket.side):
                return Refusal("outside_zone", "A Casket deploys on a free hex of its side's zone.")
            return lambda context: mustering.deploy(context, casket, to, facing)
        case ("mulligan", name), commands.Mulligan(redraw):
            return lambda context: mustering.mulligan(context, battle.caskets[name], redraw=redraw)
    return _WRONG_PROMPT


def _judge_answer(battle: Battle, casket: Casket, task: Task, command: Command) -> Action | Refusal:
    if task.do == "react" and isinstance(command, commands.React):
        refusal = attacks.check_reaction(battle, casket, command)
        return refusal or (lambda context: attacks.react(context, casket, task, command))
    if task.do == "reroll" and isinstance(command, commands.ForceReroll):
        refusal = attacks.check_reroll(battle, command)
        return refusal or (lambda context: attacks.reroll(context, casket, task, command.dice))
    if task.do == "lose" and isinstance(command, commands.LoseCards):
        refusal = damage.check_losses(casket, task, command)
        return refusal or (lambda context: damage.lose(context, casket, task, command.from_hand))
    if task.do == "resurrect" and isinstance(command, commands.Resurrect):
        return lambda context: damage.resurrect(context, casket, task, command.rise)
    return _WRONG_PROMPT


def _judge_action(battle: Battle, casket: Casket, command: Command) -> Action | Refusal:
    match command:
        case commands.EndTurn():
            return _answered(lambda context: None)
        case commands.Move(to, facing):
            route = movement.check(battle, casket, to, facing, None)
            return (
                route
                if isinstance(route, Refusal)
                else lambda context: movement.go(context, casket, route)
            )
        case commands.PlayCard():
            card = cards.check_playable(casket, command.card)
            return card if isinstance(card, Refusal) else _judge_card(battle, casket, card, command)
    return _WRONG_PROMPT


def _judge_card(
    battle: Battle, casket: Casket, card: Card, order: commands.PlayCard
) -> Action | Refusal:
    declared = attacks.check(battle, casket, card, order) if card.type == "attack" else None
    if isinstance(declared, Refusal):
        return declared
    if declared is None and (order.spends or order.component):
        return Refusal("wrong_timing", "Only an attack names a component or spends Taint.")
    if order.target is not None and not cards.needs_target(card):
        return Refusal("bad_target", f"{card.name} takes no `target`.")
    if (order.to or order.facing) and card.type != "move":
        return Refusal("wrong_timing", f"{card.name} is no move, so it takes no `to` or `facing`.")
    target = cards.find_target(battle, casket, order) if cards.needs_target(card) else casket
    if isinstance(target, Refusal):
        return target
    route = (
        movement.check(battle, casket, order.to, order.facing, card.power)
        if card.type == "move"
        else None
    )
    if isinstance(route, Refusal):
        return route

    def action(context: Context) -> None:
        piles.discard(context, casket, [card.id], "play")
        context.add(casket, "half_sp", -2 * card.cost, card.id)
        if declared is not None:
            attacks.declare(context, declared, order.spends or ())
            gain_heat(context, casket, card.heat, card.id)
            return
        if route is not None:
            movement.go(context, casket, route)
        cards.take_effect(context, casket, card, target)

    return action
