"""Coming to the table and leaving it: seats, entropy, chat, and giving a battle up."""

import re

from warlog_engine.play import Play
from warlog_engine.table import model, positions
from warlog_engine.table.context import Context
from warlog_engine.table.model import TableState
from warlog_engine.text.names import lookalike_fault, name_fault
from warlog_engine.text.placeholders import LENGTH, as_typed
from warlog_engine.text.strings import MAX_NAME, text_fault
from warlog_engine.view import REFEREE
from warlog_engine.vocabulary import EntropyGiven, Refusal

NO_GUEST = Refusal("bad_setup", "Bots cannot take every seat: leave one for a person.")
_ENTROPY = re.compile(f"(?:[0-9a-fA-F]{{2}}){{0,{model.MAX_ENTROPY_BYTES}}}")


def give_entropy(context: Context, seat: int, command: model.GiveEntropy) -> Refusal | None:
    state, play = context.state, context.play
    if state.entropy[seat] is not None:
        return Refusal("wrong_phase", "A seat gives its entropy once, before play.")
    if refusal := check_entropy(command.value):
        return refusal
    play.emit(EntropyGiven(seat, command.value.lower()))
    _start_if_ready(context)
    return None


def _start_if_ready(context: Context) -> None:
    state, play = context.state, context.play
    given = [value for value in state.entropy if value is not None]
    if len(given) == len(state.entropy):
        play.fix_dice(given)
        positions.start(context)


def seat_bot(context: Context, command: model.SeatBot) -> Refusal | None:
    seats = context.state.summary.seats
    wanted = [n for n, seat in enumerate(seats) if seat.free and command.seat in (None, n)]
    if not wanted:
        return Refusal("seat_taken", "There is no such free seat for a bot to take.")
    if all(seat.bot or number in wanted for number, seat in enumerate(seats)):
        return NO_GUEST
    for seat in wanted:
        context.emit(model.BotSeated(seat, command.bot))
    _start_if_ready(context)
    return None


def check_entropy(value: str) -> Refusal | None:
    if _ENTROPY.fullmatch(value):
        return None
    return Refusal("malformed", f"Entropy is up to {model.MAX_ENTROPY_BYTES} bytes, in hex.")


def abandon(context: Context, command: model.Abandon, owing: list[int]) -> None:
    context.emit(model.Lapsed(command.seconds, owing))
    if context.state.summary.status == "open":
        context.end_unplayed()
    elif len(owing) == 1 and owing != [REFEREE] and context.state.sides == 2:
        context.end("forfeit", 1 - context.side_of(owing[0]))
    else:
        context.end("abandoned", None)


def concede(context: Context, seat: int) -> Refusal | None:
    state = context.state
    if state.summary.status == "open" and not state.summary.terms.host:
        context.emit(model.Conceded(seat))
        context.end("abandoned", None)
        return None
    if state.sides == 2:
        context.emit(model.Conceded(seat))
    return context.lose(context.side_of(seat), "concession")


def forfeit(context: Context, seat: int) -> Refusal | None:
    summary, side = context.state.summary, context.side_of(seat)
    if side not in context.sides_left:
        return Refusal("wrong_phase", "That side has already left the battle.")
    context.emit(model.Forfeited(seat))
    if summary.status == "running":
        return context.lose(side, "removal")
    if summary.terms.host:
        context.emit(model.Missed([seat]))
        context.end("no_show", 1 - side)
    else:
        context.end("abandoned", None)
    return None


def cancel(context: Context) -> Refusal | None:
    if host := context.state.summary.terms.host:
        whose = "tournament" if host == context.state.summary.terms.tournament else "campaign"
        return Refusal("not_allowed", f"Only its {whose} can call this battle off.")
    if context.state.summary.status != "open":
        return Refusal("wrong_phase", "The battle has begun, so it can no longer be cancelled.")
    context.end(model.CANCELLED, None)
    return None


def check_name(state: TableState, name: str) -> Refusal | None:
    """A tournament or a campaign has already admitted the names that it seats."""
    if state.summary.terms.host:
        return None
    if fault := name_fault("name", name, MAX_NAME):
        return Refusal("bad_text", fault)
    fault = lookalike_fault([name], (as_typed(seat.name) for seat in state.summary.seats))
    return Refusal("name_taken", fault) if fault else None


def sit(state: TableState, seat: int, command: model.Sit, play: Play) -> Refusal | None:
    if not (sitter := state.summary.seats[seat]).free:
        return Refusal("seat_taken", f"That seat is taken, by {sitter.name}. You can still watch.")
    if any(other.guest == command.guest for other in state.summary.seats):
        return Refusal("already_seated", "You already have a seat in this battle.")
    if fault := text_fault("name", command.name, MAX_NAME):
        return Refusal("bad_text", fault)
    play.emit(model.Seated(seat, command.guest, command.name))
    return None


def chat(state: TableState, seat: int, command: model.Chat, play: Play) -> Refusal | None:
    if fault := text_fault("message", command.text, max(state.chat_length, LENGTH)):
        return Refusal("bad_text", fault)
    if state.chats[seat] >= state.chat_quota:
        return out_of_chats(state.chat_quota)
    play.emit(model.Said(seat, command.text))
    return None


def out_of_chats(quota: int) -> Refusal:
    return Refusal("chat_quota", f"A seat may send {quota} messages in a battle.")
