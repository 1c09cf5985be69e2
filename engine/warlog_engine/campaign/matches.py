"""From a challenge to a battle, and from the battle's report back to the sheets."""

from hashlib import sha256

from msgspec import Struct, msgpack
from msgspec.structs import replace

from warlog_engine.campaign import model
from warlog_engine.campaign.context import Context
from warlog_engine.campaign.rules import Chronicle
from warlog_engine.campaign.view import Match
from warlog_engine.decider.deliveries import ReportDispute, ReportLost, ReportOutcome, log_id
from warlog_engine.table import model as table
from warlog_engine.table.decider import Table
from warlog_engine.vocabulary import Json, Refused, accepted, plain

_HOUSE_BOT = "sensible"


class Matches(Struct, frozen=True):
    rules: Chronicle
    battles: Table

    def challenge(self, context: Context, command: model.Challenge) -> None:
        rules, ground = self.rules, command.ground
        entrant = context.entrant(command.entrant)
        if command.against is not None and context.known(command.against) == entrant:
            raise Refused("bad_target", "A challenge is to somebody else.")
        gauntlet = rules.allow(context, entrant, ground, command.against, _distinct(command.sheets))
        players = (entrant,) if gauntlet.against is None else (entrant, gauntlet.against)
        match = Match(len(context.state.matches) + 1, gauntlet.name, players, (gauntlet.party,))
        whole = match
        if gauntlet.is_binding and gauntlet.against is not None:
            whole = replace(
                match, parties=(gauntlet.party, rules.answer(context, ground, match, ()))
            )
        setup = self._setup(context, ground, whole) if len(whole.parties) == len(players) else None
        terms = (gauntlet.party, gauntlet.stakes, gauntlet.is_ally)
        context.emit(model.Challenged(match.number, ground, match.ground, players, *terms))
        rules.challenged(context, ground, match)
        if setup is not None:
            self._open(context, ground, whole, setup)

    def accept(self, context: Context, command: model.Accept) -> None:
        match = _match(context, command.match, "offered")
        if context.entrant(command.entrant) != match.players[1]:
            raise Refused("not_allowed", "That challenge is not for you to accept.")
        ground = context.state.grounds[match.number]
        party = self.rules.answer(context, ground, match, _distinct(command.sheets))
        whole = replace(match, parties=(*match.parties, party))
        self._open(context, ground, whole, self._setup(context, ground, whole))

    def _setup(self, context: Context, ground: str, match: Match) -> Json:
        plan, fielded = context.state.setup, self.rules.field(context, ground, match)
        seats = [
            table.SeatPlan(side, _HOUSE_BOT * (seat >= len(match.players)))
            for seat, side in enumerate(fielded.sides)
        ]
        title = f"{plan.settings.title[:40]}, match {match.number}: {match.ground}"
        stamp = sha256(msgpack.encode([context.play.record, fielded.game])).hexdigest()[:16]
        terms = replace(plan.terms, campaign=plan.log, match=match.number, stamp=stamp)
        given = (seats, fielded.game, plan.chats, plan.chat_length, terms)
        setup = plain(table.Setup(title[: table.MAX_TITLE], *given))
        accepted(self.battles.open(setup))
        return setup

    def _open(self, context: Context, ground: str, match: Match, setup: Json) -> None:
        context.begin()
        battle = log_id(f"{context.state.log}/match/{match.number}/{setup['terms']['stamp']}")
        context.emit(model.Opened(match.number, battle, match.parties, setup))
        self.rules.opened(context, ground, match)

    def decline(self, context: Context, command: model.Decline) -> None:
        match = _match(context, command.match, "offered")
        if (entrant := context.entrant(command.entrant)) not in match.players:
            raise Refused("not_allowed", "That challenge is between others.")
        if entrant == match.players[0]:
            self.call_off(context, match, "Taken back")
        else:
            self.rules.declined(context, context.state.grounds[match.number], match)
            context.emit(model.CalledOff(match.number, "Declined"))

    def cancel(self, context: Context, command: model.Cancel) -> None:
        self.call_off(
            context,
            _match(context, command.match, "offered", "fighting"),
            "Cancelled by the organiser",
        )

    def call_off(self, context: Context, match: Match, why: str, *, is_lost: bool = False) -> None:
        context.emit(model.CalledOff(match.number, why, is_lost))
        if match.is_under_way:
            self.rules.withdrawn(context, match)

    def disputed(self, context: Context, report: ReportDispute) -> None:
        context.emit(model.Disputed(_unsealed(context, report.match).number, report.dispute))

    def lost(self, context: Context, report: ReportLost) -> None:
        self.call_off(context, _unsealed(context, report.match), "Its battle is lost", is_lost=True)

    def ended(self, context: Context, report: ReportOutcome) -> None:
        match = _unsealed(context, report.match)
        if report.stamp != context.state.fixtures[match.number].stamp:
            raise Refused("unknown_match", f"That is not the battle of match {match.number}.")
        context.cause = model.Caused(
            context.play.record, battle=match.battle, battle_record=report.record
        )
        ground = context.state.grounds[match.number]
        if match.is_under_way and report.facts is None:
            if report.winner is None:
                self.call_off(context, match, "It ended before it began")
            else:
                why = f"It was forfeited before it began. {report.text.rstrip('.')}"
                context.emit(model.CalledOff(match.number, why))
                self.rules.forfeited(context, ground, match, report.winner)
        context.emit(model.Sealed(match.number, report.hash, report.text))
        if match.is_under_way and report.facts is not None:
            self.rules.settle(context, ground, match, report.winner, report.facts)


def _match(context: Context, number: int, *statuses: str) -> Match:
    if (match := context.state.matches[context.known_match(number)]).status not in statuses:
        stage = "under way" if match.is_under_way else "over"
        raise Refused("wrong_phase", f"Match {number} is already {stage}.")
    return match


def _unsealed(context: Context, number: int) -> Match:
    if number not in context.state.unsealed:
        raise Refused("has_result", f"Match {number} has no battle that is yet to report.")
    return context.state.matches[number]


def _distinct(sheets: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(sheets))
