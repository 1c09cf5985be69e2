"""Disputes, and what a referee may do."""

from warlog_engine.contract import Competitive
from warlog_engine.table import model
from warlog_engine.table.context import Context
from warlog_engine.terms import Dispute, Ruling
from warlog_engine.text.strings import MAX_NAME, MAX_REASON, text_fault
from warlog_engine.view import SIDE_NAMES
from warlog_engine.vocabulary import Official, Refusal


def check_dispute(record: int | None, roll: int | None, reason: str) -> Refusal | None:
    if (record is None) == (roll is None):
        return Refusal("incomplete", "A dispute names a roll or a record, but not both.")
    fault = text_fault("reason", reason, MAX_REASON)
    return Refusal("bad_text", fault) if fault else None


def raise_dispute(context: Context, seat: int, command: model.RaiseDispute) -> Refusal | None:
    state, play = context.state, context.play
    if not state.summary.terms.referee:
        return Refusal("no_referee", "This battle has no referee; its audit explains every roll.")
    if refusal := check_dispute(command.record, command.roll, command.reason):
        return refusal
    if (command.record or 0) >= play.record:
        return Refusal("unknown_record", f"This log has records 0 to {play.record - 1}.")
    if (command.roll or 0) > play.rolls:
        return Refusal("unknown_roll", f"There is no roll {command.roll}, of {play.rolls} so far.")
    if "dispute" in state.holds:
        return Refusal("wrong_phase", "One dispute is already waiting for the referee.")
    if sum(one.seat == seat for one in state.disputes) >= model.DISPUTES_A_SEAT:
        return Refusal("dispute_quota", f"A seat may raise {model.DISPUTES_A_SEAT} disputes.")
    play.emit(model.Disputed(Dispute(seat, command.reason, command.record, command.roll)))
    play.emit(model.Held("dispute", True))
    return None


def check_signed(context: Context, command: Official) -> Refusal | None:
    if not context.state.summary.terms.referee:
        return Refusal("no_referee", "This battle has no referee.")
    fault = text_fault("name", command.by, MAX_NAME)
    fault = fault or text_fault("reason", command.reason, MAX_REASON)
    return Refusal("bad_text", fault) if fault else None


def officiate(context: Context, command: Official) -> Refusal | None:
    if refusal := check_signed(context, command) or _carry_out(context, command):
        return refusal
    if not isinstance(command, model.Rule):
        context.play.announce(model.Intervened(command.by, command.reason))
    return None


def _carry_out(context: Context, command: Official) -> Refusal | None:
    match command:
        case model.HoldAll():
            # Were it refused, it would be sent again after a restart, and out of its order.
            context.emit(model.Held("tournament", command.on))
        case model.SetHold() if command.on == ("referee" in context.state.holds):
            told = "has already paused" if command.on else "has not paused"
            return Refusal("wrong_phase", f"A referee {told} this battle.")
        case model.SetHold():
            context.emit(model.Held("referee", command.on))
        case model.GiveTime():
            if refusal := _check_gift(context, command.seat, command.seconds):
                return refusal
            context.emit(model.TimeGiven(command.seconds, command.seat))
        case model.Award():
            if refusal := _check_winner(context, command.winner):
                return refusal
            _award(context, command.winner)
        case model.Rule():
            if refusal := _check_ruling(context, command):
                return refusal
            _rule(context, command)
    return None


def _check_gift(context: Context, seat: int | None, seconds: int) -> Refusal | None:
    if context.state.clocks is None:
        return Refusal("no_clock", "This battle has no clock running to give time to.")
    if (seat or 0) >= len(context.state.summary.seats):
        return Refusal("unknown_seat", f"There is no seat {seat}.")
    return None if seconds else Refusal("incomplete", "Say how much time to give.")


def _check_winner(context: Context, winner: model.Winner | None) -> Refusal | None:
    if winner is None or (isinstance(winner, int) and winner >= context.state.sides):
        sides = ", ".join(f"{SIDE_NAMES[side]} ({side})" for side in range(context.state.sides))
        return Refusal("incomplete", f"Name the winner: {sides}, draw or nobody.")
    return None


def _check_ruling(context: Context, rule: model.Rule) -> Refusal | None:
    if "dispute" not in context.state.holds:
        return Refusal("wrong_phase", "No dispute is waiting for a ruling.")
    changes_health, gives_time = bool(rule.piece or rule.health), bool(rule.seconds)
    if (changes_health or gives_time) != (rule.verdict == "adjusted"):
        return Refusal(
            "incomplete", "An adjustment, and nothing else, gives a piece's Health or some time."
        )
    if rule.verdict == "awarded":
        return _check_winner(context, rule.winner)
    if rule.winner is not None:
        return Refusal("incomplete", "Only an awarded result has a winner.")
    if gives_time and (refusal := _check_gift(context, rule.seat, rule.seconds)):
        return refusal
    return _check_health(context, rule.piece, rule.health) if changes_health else None


def _check_health(context: Context, name: str, change: int) -> Refusal | None:
    if not isinstance(context.ruleset, Competitive):
        return Refusal(
            "not_allowed", f"A referee cannot adjust the pieces of {context.ruleset.name}."
        )
    piece = context.ruleset.scene(context.state.game, None).pieces.get(name)
    if piece is None or not piece.health:
        return Refusal("unknown_piece", "Name a piece that is still in the battle, such as R1.")
    if not change or not 1 <= piece.health + change <= piece.max_health:
        return Refusal(
            "out_of_range",
            f"{name} has {piece.health} Health. Change it, to between 1 and {piece.max_health}.",
        )
    return None


def _rule(context: Context, rule: model.Rule) -> None:
    context.emit(model.Judged(Ruling(rule.verdict, rule.reason, rule.by)))
    if rule.health and isinstance(context.ruleset, Competitive):
        context.ruleset.adjust(context.state.game, rule.piece, rule.health, context.play)
    if rule.seconds:
        context.emit(model.TimeGiven(rule.seconds, rule.seat))
    context.emit(model.Held("dispute", False))
    if rule.winner is not None:
        _award(context, rule.winner)


def _award(context: Context, winner: model.Winner) -> None:
    side = winner if isinstance(winner, int) else None
    context.end("closed" if winner == "nobody" else "awarded", side)
