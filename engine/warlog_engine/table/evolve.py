"""What the table's own events do to its state."""

from msgspec.structs import replace

from warlog_engine.contract import AnyRuleset
from warlog_engine.table import clocks, endings, model, positions, story
from warlog_engine.table.model import TableState
from warlog_engine.view import Outcome, Summary
from warlog_engine.vocabulary import Credited, DiceFixed, EntropyGiven, Event


def evolve(ruleset: AnyRuleset, state: TableState, event: Event) -> None:
    summary = state.summary
    match event:
        case model.Clocked():
            state.clocks = event.clocks
        case model.Seated(seat, guest, name):
            state.summary = _with_seat(summary, seat, guest=guest, name=name)
        case model.BotSeated(seat, bot):
            state.summary = _with_seat(summary, seat, bot=bot, name=story.bot_name(bot))
            state.entropy[seat] = ""
        case model.Reseated(seat, guest):
            state.summary = _with_seat(summary, seat, guest=guest)
        case EntropyGiven(seat, value):
            state.entropy[seat] = value
        case DiceFixed():
            state.summary = replace(summary, status="running")
        case model.PositionTaken() if state.practice:
            if ruleset.has_secrets(state.game):
                state.game = positions.game_at(ruleset, state.practice, with_secrets=True)
            state.practice = None
        case model.Debriefed():
            state.debrief = event
        case model.Said(seat):
            state.chats[seat] += 1
        case Credited() if state.clocks:
            state.clocks = replace(state.clocks, at=state.clocks.at + event.milliseconds)
        case model.TimeGiven() if state.clocks:
            state.clocks = clocks.with_more(state.clocks, 1000 * event.seconds, event.seat)
        case model.TimeCalled() if state.clocks:
            state.clocks = replace(state.clocks, limit=None)
        case model.Offered(seat, offer):
            state.offer = offer
            state.chats[seat] += len(offer.sides) == 1
        case model.OfferClosed():
            state.offer = None
        case model.Held(cause, on):
            state.holds = tuple(one for one in state.holds if one != cause) + (cause,) * on
            state.summary = replace(summary, is_paused=bool(state.holds))
        case model.Disputed(dispute):
            state.disputes += (dispute,)
        case model.Judged(ruling):
            state.disputes = (*state.disputes[:-1], replace(state.disputes[-1], ruling=ruling))
        case model.Ended(reason, winner):
            outcome = Outcome(reason, endings.ending(ruleset, state, event), winner)
            state.summary = replace(summary, status="ended", outcome=outcome, is_paused=False)
            state.clocks, state.holds, state.offer = None, (), None


def _with_seat(summary: Summary, seat: int, **changes: str) -> Summary:
    seats = list(summary.seats)
    seats[seat] = replace(seats[seat], **changes)
    return replace(summary, seats=tuple(seats))
