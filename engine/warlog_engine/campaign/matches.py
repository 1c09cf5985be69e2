"""From a challenge to a battle, and from the battle's report back to the sheets."""

from hashlib import sha256

from msgspec import Struct, msgpack
from msgspec.structs import replace

from warlog_engine.campaign import model
from warlog_engine.campaign.ledger import Ledger
from warlog_engine.campaign.rules import Chronicle
from warlog_engine.campaign.view import Match
from warlog_engine.decider.deliveries import ReportDispute, ReportLost, ReportOutcome, log_id
from warlog_engine.table import model as table
from warlog_engine.table.decider import Table
from warlog_engine.vocabulary import Json, Refused, accepted, plain

_HOUSE_BOT = "sensible"


class Lists(Struct, frozen=True):
    ledger: Ledger
    rules: Chronicle
    battles: Table

    def _match(self, number: int, *statuses: str) -> Match:
        if (match := self.ledger.state.matches.get(number)) is None:
            raise Refused("unknown_match", f"There is no match {number}.")
        if match.status not in statuses:
            stage = "under way" if match.is_under_way else "over"
            raise Refused("wrong_phase", f"Match {number} is already {stage}.")
        return match

    def challenge(self, command: model.Challenge) -> None:
        ledger, rules, ground = self.ledger, self.rules, command.ground
        entrant = ledger.entrant(command.entrant)
        if command.against is not None and ledger.known(command.against) == entrant:
            raise Refused("bad_target", "A challenge is to somebody else.")
        gauntlet = rules.allow(ledger, entrant, ground, command.against, _distinct(command.sheets))
        players = (entrant,) if gauntlet.against is None else (entrant, gauntlet.against)
        match = Match(len(ledger.state.matches) + 1, gauntlet.name, players, (gauntlet.party,))
        whole = match
        if gauntlet.is_binding and gauntlet.against is not None:
            whole = replace(
                match, parties=(gauntlet.party, rules.answer(ledger, ground, match, ()))
            )
        setup = self._setup(ground, whole) if len(whole.parties) == len(players) else None
        ledger.emit(
            model.Challenged(
                match.number, ground, match.ground, players, gauntlet.party, gauntlet.stakes
            )
        )
        rules.challenged(ledger, ground, match)
        if setup is not None:
            self._open(ground, whole, setup)

    def accept(self, command: model.Accept) -> None:
        ledger, match = self.ledger, self._match(command.match, "offered")
        if ledger.entrant(command.entrant) != match.players[1]:
            raise Refused("not_allowed", "That challenge is not for you to accept.")
        ground = ledger.state.grounds[match.number]
        party = self.rules.answer(ledger, ground, match, _distinct(command.sheets))
        whole = replace(match, parties=(*match.parties, party))
        self._open(ground, whole, self._setup(ground, whole))

    def _setup(self, ground: str, match: Match) -> Json:
        plan, fielded = self.ledger.state.setup, self.rules.field(self.ledger, ground, match)
        seats = [
            table.SeatPlan(side, _HOUSE_BOT * (seat >= len(match.players)))
            for seat, side in enumerate(fielded.sides)
        ]
        title = f"{plan.settings.title[:40]}, match {match.number}: {match.ground}"[
            : table.MAX_TITLE
        ]
        stamp = sha256(msgpack.encode([self.ledger.play.record, fielded.game])).hexdigest()[:16]
        terms = replace(plan.terms, campaign=plan.log, match=match.number, stamp=stamp)
        setup = plain(table.Setup(title, seats, fielded.game, plan.chats, plan.chat_length, terms))
        accepted(self.battles.open(setup))
        return setup

    def _open(self, ground: str, match: Match, setup: Json) -> None:
        ledger = self.ledger
        ledger.begin()
        battle = log_id(f"{ledger.state.setup.log}/match/{match.number}/{setup['terms']['stamp']}")
        ledger.emit(model.Opened(match.number, battle, match.parties, setup))
        self.rules.opened(ledger, ground, match)

    def decline(self, command: model.Decline) -> None:
        ledger, match = self.ledger, self._match(command.match, "offered")
        if (entrant := ledger.entrant(command.entrant)) not in match.players:
            raise Refused("not_allowed", "That challenge is between others.")
        if entrant == match.players[0]:
            self.call_off(match, "Taken back")
        else:
            self.rules.declined(ledger, ledger.state.grounds[match.number], match)
            ledger.emit(model.CalledOff(match.number, "Declined"))

    def cancel(self, command: model.Cancel) -> None:
        self.call_off(
            self._match(command.match, "offered", "fighting"), "Cancelled by the organiser"
        )

    def call_off(self, match: Match, why: str, *, is_lost: bool = False) -> None:
        self.ledger.emit(model.CalledOff(match.number, why, is_lost))
        if match.is_under_way:
            self.rules.withdrawn(self.ledger, match)

    def _unsealed(self, number: int) -> Match:
        if number not in self.ledger.state.unsealed:
            raise Refused("has_result", f"Match {number} has no battle that is yet to report.")
        return self.ledger.state.matches[number]

    def disputed(self, report: ReportDispute) -> None:
        self.ledger.emit(model.Disputed(self._unsealed(report.match).number, report.dispute))

    def lost(self, report: ReportLost) -> None:
        self.call_off(self._unsealed(report.match), "Its battle is lost", is_lost=True)

    def ended(self, report: ReportOutcome) -> None:
        ledger, match = self.ledger, self._unsealed(report.match)
        if report.stamp != ledger.state.unsealed[match.number].stamp:
            raise Refused("unknown_match", f"That is not the battle of match {match.number}.")
        ledger.cause = model.Caused(
            ledger.play.record, battle=match.battle, battle_record=report.record
        )
        ground = ledger.state.grounds[match.number]
        if match.is_under_way and report.facts is None:
            if report.winner is None:
                self.call_off(match, "It ended before it began")
            else:
                why = f"It was forfeited before it began. {report.text.rstrip('.')}"
                ledger.emit(model.CalledOff(match.number, why))
                self.rules.forfeited(ledger, ground, match, report.winner)
        ledger.emit(model.Sealed(match.number, report.hash, report.text))
        if match.is_under_way and report.facts is not None:
            self.rules.settle(ledger, ground, match, report.winner, report.facts)


def _distinct(sheets: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(sheets))
