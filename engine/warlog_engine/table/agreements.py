"""What the players may agree among themselves: a draw, or a pause."""

from warlog_engine.table import model
from warlog_engine.table.context import Context
from warlog_engine.terms import Offer
from warlog_engine.vocabulary import Refusal


def propose(context: Context, seat: int, command: model.Propose) -> Refusal | None:
    state, side, what = context.state, context.side_of(seat), command.what
    if refusal := _check(context, seat, command):
        return refusal
    standing = state.offer.sides if state.offer and state.offer.what == what else ()
    if side in standing:
        return Refusal("wrong_phase", "Your side's offer already stands.")
    if not standing and state.chats[seat] >= state.chat_quota:
        return Refusal("chat_quota", "Offers count as chat, and you have used all of yours.")
    context.emit(model.Offered(seat, Offer(what, (*standing, side))))
    asked = [other for other in context.sides_left if what == "draw" or _has_guest(context, other)]
    if all(other in (*standing, side) for other in asked):
        context.emit(model.OfferClosed())
        if what == "draw":
            context.end("agreement", None)
        else:
            context.emit(model.Held("agreement", True))
    return None


def accept(context: Context, seat: int, command: model.Accept) -> Refusal | None:
    if context.state.offer is None or context.state.offer.what != command.what:
        return Refusal("no_offer", f"The offer of a {command.what} no longer stands.")
    return propose(context, seat, model.Propose(command.what))


def _has_guest(context: Context, side: int) -> bool:
    return any(seat.guest for seat in context.state.summary.seats if seat.side == side)


def _check(context: Context, seat: int, command: model.Propose) -> Refusal | None:
    state, terms = context.state, context.state.summary.terms
    if state.summary.status == "open":
        return Refusal("not_started", "Offers wait until play has started.")
    if context.side_of(seat) not in context.sides_left:
        return Refusal("wrong_phase", "Your side is out of this battle.")
    if command.what == "draw":
        if all(_has_guest(context, side) for side in context.sides_left):
            return None
        return Refusal("not_allowed", "A house bot agrees to no draw.")
    if not state.is_timed:
        return Refusal("no_clock", "This battle has no clock to pause: take as long as you like.")
    if terms.tournament and terms.clock.limit:
        return Refusal("not_allowed", "In a round with a time limit, only a referee pauses.")
    return Refusal("paused", "The battle is already paused.") if state.holds else None


def decline(context: Context, seat: int) -> Refusal | None:
    """From the side that made the offer, this takes it back."""
    if context.state.offer is None:
        return Refusal("wrong_phase", "There is no offer to decline.")
    context.emit(model.OfferClosed(seat))
    return None


def lapse(context: Context, seat: int) -> None:
    """To play on is to decline, or an old offer could be taken up once the battle had turned."""
    offer = context.state.offer
    if offer is not None and context.side_of(seat) not in offer.sides:
        context.emit(model.OfferClosed(seat))


def resume(context: Context) -> Refusal | None:
    """Any one player may, or the loser could pause for ever."""
    if "agreement" in context.state.holds:
        context.emit(model.Held("agreement", False))
        return None
    if context.state.holds:
        return Refusal("not_allowed", "Only a referee ends this pause.")
    return Refusal("wrong_phase", "The battle is not paused.")
