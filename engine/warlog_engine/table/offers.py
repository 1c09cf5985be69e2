"""What the players may agree among themselves: a draw, or a pause."""

from warlog_engine.table import model
from warlog_engine.table.bout import Bout
from warlog_engine.terms import Offer
from warlog_engine.vocabulary import Refusal


def propose(bout: Bout, seat: int, command: model.Propose) -> Refusal | None:
    state, side, what = bout.state, bout.side_of(seat), command.what
    if refusal := _check(bout, seat, command):
        return refusal
    standing = state.offer.sides if state.offer and state.offer.what == what else ()
    if side in standing:
        return Refusal("wrong_phase", "Your side's offer already stands.")
    if not standing and state.chats[seat] >= state.chat_quota:
        return Refusal("chat_quota", "Offers count as chat, and your seat has used all of its own.")
    bout.play.emit(model.Offered(seat, Offer(what, (*standing, side))))
    asked = [other for other in bout.sides_left if what == "draw" or _has_guest(bout, other)]
    if all(other in (*standing, side) for other in asked):
        bout.play.emit(model.OfferClosed())
        if what == "draw":
            bout.end("agreement", None)
        else:
            bout.play.emit(model.Held("agreement", True))
    return None


def _has_guest(bout: Bout, side: int) -> bool:
    return any(seat.guest for seat in bout.state.summary.seats if seat.side == side)


def _check(bout: Bout, seat: int, command: model.Propose) -> Refusal | None:
    state, terms = bout.state, bout.state.summary.terms
    if state.summary.status == "open":
        return Refusal("not_started", "Offers wait until play has started.")
    if bout.side_of(seat) not in bout.sides_left:
        return Refusal("wrong_phase", "Your side is out of this battle.")
    if command.what == "draw":
        if all(_has_guest(bout, side) for side in bout.sides_left):
            return None
        return Refusal("not_allowed", "A house bot agrees to no draw.")
    if not state.is_timed:
        return Refusal("no_clock", "This battle has no clock to pause: take as long as you like.")
    if terms.tournament and terms.clock.limit:
        return Refusal("not_allowed", "In a round with a time limit, only a referee pauses.")
    return Refusal("paused", "The battle is already paused.") if state.holds else None


def decline(bout: Bout, seat: int) -> Refusal | None:
    """From the side that made the offer, this takes it back."""
    if bout.state.offer is None:
        return Refusal("wrong_phase", "There is no offer to decline.")
    bout.play.emit(model.OfferClosed(seat))
    return None


def lapse(bout: Bout, seat: int) -> None:
    """To play on is to decline, or an old offer could be taken up once the battle had turned."""
    offer = bout.state.offer
    if offer is not None and bout.side_of(seat) not in offer.sides:
        bout.play.emit(model.OfferClosed(seat))


def resume(bout: Bout) -> Refusal | None:
    """Any one player may, or the loser could pause for ever."""
    if "agreement" in bout.state.holds:
        bout.play.emit(model.Held("agreement", False))
        return None
    if bout.state.holds:
        return Refusal("not_allowed", "Only a referee ends this pause.")
    return Refusal("wrong_phase", "The battle is not paused.")
