"""A tournament behind the decider interface, with the rule that decides each command."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec import convert, msgpack
from msgspec.structs import replace

from warlog_engine.contract import AnyRuleset, Competitive, Explanation, Listed
from warlog_engine.decider.contract import Alarm
from warlog_engine.decider.deliveries import (
    Delivery,
    ReportArrival,
    ReportDispute,
    ReportEnd,
    ReportLost,
)
from warlog_engine.hosting.claims import Claims, Logged
from warlog_engine.hosting.commands import RaiseDispute, SignUp
from warlog_engine.hosting.decider import Handlers, HostDecider, Request
from warlog_engine.hosting.roles import OFFICIALS, ORGANISER, official
from warlog_engine.hosting.state import Claimed, Reissued
from warlog_engine.play import Play
from warlog_engine.queries import answer
from warlog_engine.table import model as table
from warlog_engine.table.decider import Table
from warlog_engine.terms import Terms
from warlog_engine.text.strings import quoted, text_fault
from warlog_engine.tournament import commands, deliveries, events
from warlog_engine.tournament.claims import claims
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.evolve import evolve
from warlog_engine.tournament.roster import reader
from warlog_engine.tournament.roster.queries import QUERIES
from warlog_engine.tournament.rules import (
    absences,
    entries,
    names,
    results,
    rounds,
    starting,
    timing,
)
from warlog_engine.tournament.rules.pairing import draws
from warlog_engine.tournament.settings import (
    MAX_TITLE,
    Settings,
    Setup,
    usual_tiebreaks,
)
from warlog_engine.tournament.showing import story, views
from warlog_engine.tournament.showing.exports import EXPORTS
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.tiebreaks import TIEBREAKS
from warlog_engine.tournament.view import TournamentView
from warlog_engine.view import Presentation, Summary, Viewer
from warlog_engine.vocabulary import (
    Command,
    Credited,
    Event,
    Json,
    Refusal,
    Refused,
    Resumed,
    Rolled,
    accepted,
    parse,
    plain,
)

_HANDLERS: Handlers = {
    SignUp: entries.sign_up,
    commands.Enter: entries.enter,
    commands.Amend: entries.amend,
    commands.CheckIn: entries.check_in,
    commands.Enlist: entries.enlist,
    commands.Withdraw: absences.withdraw,
    commands.Disqualify: absences.disqualify,
    commands.SitOut: absences.sit_out,
    commands.CancelSitOut: absences.cancel_sit_out,
    commands.Schedule: starting.schedule,
    commands.Start: starting.start,
    commands.Pair: rounds.pair,
    commands.Matching: draws.accept_matching,
    commands.PairByHand: rounds.pair_by_hand,
    commands.Unpair: rounds.unpair,
    commands.Begin: rounds.begin,
    commands.SetRounds: rounds.set_rounds,
    commands.Finish: rounds.finish,
    commands.EnterResult: results.enter_result,
    commands.Correct: results.enter_result,
    commands.Adjust: results.adjust,
    RaiseDispute: results.raise_dispute,
    commands.Rule: results.rule,
    commands.Pause: timing.set_pause,
    commands.Resume: timing.set_pause,
    commands.GiveTime: timing.give_time,
    commands.CallTime: timing.call_time,
    Resumed: timing.credit,
    ReportArrival: results.report_arrival,
    ReportDispute: results.report_dispute,
    ReportEnd: results.report_end,
    ReportLost: results.report_lost,
}
_EVENTS: tuple[type[Event], ...] = (Credited, Claimed, Reissued, *events.EVENTS)
_BEARING_ON_A_DRAFT = (
    *(commands.Enter, commands.Amend, commands.CheckIn, commands.Enlist, commands.Withdraw),
    *(commands.Disqualify, commands.SitOut, commands.CancelSitOut),
    *(commands.Correct, commands.Adjust, commands.Rule),
)


class TournamentDecider(HostDecider[Tournament]):
    kind = "tournament"
    revision = 2
    setup_type = Setup
    exports = EXPORTS
    when_closed = "This tournament is over, and its standings are final."
    nothing_by_hand = "No result was given by hand."

    def __init__(self, ruleset: AnyRuleset, battles: Table) -> None:
        redrawing: Handlers = {
            kind: partial(draws.keeping_draft_current, _HANDLERS[kind])
            for kind in _BEARING_ON_A_DRAFT
        }
        super().__init__(ruleset, battles, commands.COMMANDS, {**_HANDLERS, **redrawing}, _EVENTS)

    evolve = staticmethod(evolve)
    _carry_on = staticmethod(rounds.carry_on)

    def alarm(self, state: Tournament) -> Alarm | None:
        return starting.alarm(state) or timing.alarm(state)

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        return answer(QUERIES, name, arguments)

    def _prepare(self, request: Request) -> Setup:
        wanted_order = request.settings.get("tiebreaks")
        for name in wanted_order if isinstance(wanted_order, list) else ():
            if name not in [*TIEBREAKS]:
                known = ", ".join(TIEBREAKS)
                raise Refused("malformed", f"There is no tie-break {quoted(name)}; try {known}.")
        settings = accepted(parse(request.settings, Settings, "settings"))
        settings = replace(settings, title=settings.title or f"A {self._ruleset.name} tournament")
        if wanted_order is None:
            settings = replace(
                settings, tiebreaks=usual_tiebreaks(settings.format, settings.best_of)
            )
        if settings.starts_at is not None:
            starting.check_start(settings.starts_at, request.now)
        if fault := text_fault("title", settings.title, MAX_TITLE):
            raise Refused("bad_text", fault)
        terms = Terms(settings.clock, settings.delay, official(ORGANISER), no_show=settings.no_show)
        terms = replace(terms, witness=settings.witness)
        wanted = table.Request(
            settings.title, [], settings.options, request.chats, request.chat_length, terms
        )
        battle = accepted(self._battles.prepare(plain(wanted)))
        return Setup(request.log, settings, battle, ranking=2)

    def open(self, setup: Json) -> Tournament | Refusal:
        if isinstance(plan := parse(setup, Setup, "setup"), Refusal):
            return plan
        if isinstance(battle := self._battles.open(plan.battle), Refusal):
            return battle
        if len(battle.summary.seats) != 2:
            return Refusal("bad_setup", "A tournament's battles are between two players.")
        if plan.settings.lists and battle.summary.has_pack:
            why = "With a homebrew pack, players choose for each battle, and hand in no lists."
            return Refusal("bad_setup", why)
        if fault := plan.settings.fault:
            return Refusal("bad_setup", fault)
        if plan.settings.lists:
            if not isinstance(self._ruleset, Competitive):
                return Refusal("bad_setup", f"{self._ruleset.name} has no army lists.")
            # With no army, this asks only whether the battle could take any.
            tried = self._ruleset.with_list(plan.battle["game"], 0, {})
            if isinstance(tried, Refusal) and tried.code == "bad_setup":
                return tried
        summary = Summary(battle.summary.title, self._ruleset.id, "open", (), kind="tournament")
        summary = replace(
            summary, starts_at=plan.settings.starts_at, has_pack=battle.summary.has_pack
        )
        return Tournament(log=plan.log, summary=summary, setup=plan)

    def resolve(self, command: Command) -> Command | Refusal:
        match command:
            case commands.Enlist():
                return Refusal("not_allowed", "An army comes from its text: hand in a list.")
            case commands.Roster():
                read = reader.read(command.text, command.layout)
                if isinstance(read, Refusal):
                    return read
                return commands.Enter(read.people, reason=command.reason)
            case commands.BringList() if isinstance(self._ruleset, Competitive):
                listed = self._ruleset.read_list(command.text)
                if isinstance(listed, Refusal):
                    return listed
                # As it will be read back from the log, where a tuple is a list.
                listed = convert(msgpack.decode(msgpack.encode(listed)), Listed)
                return commands.Enlist(listed, command.entrant, reason=command.reason)
        return command

    def _admit(self, state: Tournament, seat: int, command: Command) -> Command:
        return names.admit(state, command) if isinstance(command, names.Naming) else command

    def _context(self, state: Tournament, play: Play, seat: int, reason: str) -> Context:
        cause = events.Acted(seat, reason) if seat in OFFICIALS else None
        return Context(state, play, seat, reason, cause, self._ruleset)

    def _battle_setup(self, state: Tournament, match: int) -> Callable[[], Json | Refusal]:
        its = (state.setup, state.matches[match], state.fixtures[match])
        return partial(deliveries.battle_setup, self._ruleset, *its)

    def deliveries(self, state: Tournament, head: bytes) -> list[Delivery]:
        return super().deliveries(state, head) + deliveries.matching(state)

    def claims(self, state: Tournament, records: Iterable[Logged], *, is_whole: bool) -> Claims:
        return claims(self._ruleset, state, records, is_whole)

    def units(self, state: Tournament) -> int:
        battle = self._battles.open(state.setup.battle)
        return 0 if isinstance(battle, Refusal) else self._battles.units(battle)

    def has_secrets(self, state: Tournament) -> bool:
        return state.settings.lists

    def view(self, state: Tournament, viewer: Viewer) -> TournamentView:
        return views.view(state)

    def present(self, state: Tournament, record: Sequence[Event], viewer: Viewer) -> Presentation:
        return views.present(state, record)

    def explain(self, state: Tournament, record: Sequence[Event], roll: Rolled) -> Explanation:
        why = story.PURPOSES[roll.purpose]
        how = "1 sends the first seat through" if roll.purpose == "toss" else "by entrant's number"
        return Explanation("The tournament", f"{why} ({how})", roll.pool, [])
