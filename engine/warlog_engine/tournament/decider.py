"""A tournament behind the decider interface: who may send what, and where it goes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, get_args

from msgspec import convert, msgpack, to_builtins
from msgspec.structs import replace

from warlog_engine.choices import Bot, Choice
from warlog_engine.contract import AnyRuleset, Competitive, Explanation, Listed, Prompt
from warlog_engine.decider.deliveries import (
    Delivery,
    Report,
    ReportArrival,
    ReportDispute,
    ReportEnd,
    ReportLost,
)
from warlog_engine.hosting import core as hosting
from warlog_engine.play import Play
from warlog_engine.queries import answer
from warlog_engine.table import model as table
from warlog_engine.table.decider import Table
from warlog_engine.terms import Terms
from warlog_engine.text.strings import quoted, text_fault
from warlog_engine.tournament import (
    absences,
    commands,
    drawing,
    entries,
    events,
    fixtures,
    naming,
    results,
    roster,
    rounds,
    scene,
    story,
    timing,
)
from warlog_engine.tournament.desk import Desk
from warlog_engine.tournament.evolve import evolve
from warlog_engine.tournament.layout import NO_LAYOUT, Layout
from warlog_engine.tournament.settings import (
    MAX_TITLE,
    ROUND_ROBIN_TIEBREAKS,
    Settings,
    Setup,
    TieBreak,
)
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import TournamentView
from warlog_engine.view import Presentation, Summary, Viewer
from warlog_engine.vocabulary import (
    DICE_EVENTS,
    Command,
    Credited,
    Data,
    Event,
    Json,
    Refusal,
    Refused,
    Resumed,
    Rolled,
    Vocabulary,
    parse,
    plain,
)

REVISION = 2

_HANDLERS: dict[type[Command], Callable[[Desk, Any], None]] = {
    hosting.GiveEntropy: entries.give_entropy,
    hosting.SignUp: entries.sign_up,
    hosting.Claim: entries.claim,
    commands.Enter: entries.enter,
    commands.Amend: entries.amend,
    commands.CheckIn: entries.check_in,
    commands.Enlist: entries.enlist,
    commands.Withdraw: absences.withdraw,
    commands.Disqualify: absences.disqualify,
    commands.SitOut: absences.sit_out,
    commands.CancelSitOut: absences.cancel_sit_out,
    hosting.Reissue: entries.reissue,
    commands.Pair: rounds.pair,
    commands.Matching: drawing.accept_matching,
    commands.PairByHand: rounds.pair_by_hand,
    commands.Unpair: rounds.unpair,
    commands.Begin: rounds.begin,
    commands.SetRounds: rounds.set_rounds,
    commands.Finish: rounds.finish,
    commands.EnterResult: results.enter_result,
    commands.Correct: results.enter_result,
    commands.Adjust: results.adjust,
    commands.RaiseDispute: results.raise_dispute,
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
_BEARING_ON_A_DRAFT = (
    *(commands.Enter, commands.Amend, commands.CheckIn, commands.Enlist, commands.Withdraw),
    *(commands.Disqualify, commands.SitOut, commands.CancelSitOut),
    *(commands.Correct, commands.Adjust, commands.Rule),
)
_NO_PROMPTS = Refusal("wrong_phase", "A tournament asks no questions; send it commands.")


class RosterQuery(Data, frozen=True):
    text: str
    layout: Layout = NO_LAYOUT


class TournamentDecider:
    def __init__(self, ruleset: AnyRuleset, battles: Table) -> None:
        self._ruleset, self._battles = ruleset, battles
        self.commands = hosting.vocabulary(*commands.COMMANDS)
        self.events = Vocabulary[Event]("event", (*DICE_EVENTS, Credited, *events.EVENTS))

    evolve = staticmethod(evolve)
    alarm = staticmethod(timing.alarm)

    @property
    def revisions(self) -> dict[str, int]:
        return {"tournament": REVISION, **self._battles.revisions}

    @property
    def bots(self) -> Mapping[str, Bot]:
        return {}

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        return answer({"roster": _read_roster, "roster_preview": _preview_roster}, name, arguments)

    def prepare(self, request: Json) -> Json | Refusal:
        asked = parse(request, hosting.Request, "tournament request")
        if isinstance(asked, Refusal):
            return asked
        wanted_order = asked.settings.get("tiebreaks")
        for name in wanted_order if isinstance(wanted_order, list) else ():
            if name not in get_args(TieBreak):
                known = ", ".join(get_args(TieBreak))
                return Refusal("malformed", f"There is no tie-break {quoted(name)}; try {known}.")
        if isinstance(settings := parse(asked.settings, Settings, "settings"), Refusal):
            return settings
        settings = replace(settings, title=settings.title or f"A {self._ruleset.name} tournament")
        if settings.format == "round_robin" and wanted_order is None:
            settings = replace(settings, tiebreaks=ROUND_ROBIN_TIEBREAKS)
        if fault := text_fault("title", settings.title, MAX_TITLE):
            return Refusal("bad_text", fault)
        terms = Terms(settings.clock, settings.delay, "the organiser", no_show=settings.no_show)
        wanted = table.Request(
            settings.title, [], settings.options, asked.chats, asked.chat_length, terms
        )
        battle = self._battles.prepare(plain(wanted))
        if isinstance(battle, Refusal):
            return battle
        return plain(Setup(asked.log, settings, battle, ranking=2))

    def open(self, setup: Json) -> Tournament | Refusal:
        if isinstance(plan := parse(setup, Setup, "setup"), Refusal):
            return plan
        if isinstance(battle := self._battles.open(plan.battle), Refusal):
            return battle
        if len(battle.summary.seats) != 2:
            return Refusal("bad_setup", "A tournament's battles are between two players.")
        if fault := self._fault_in(plan.settings):
            return Refusal("bad_setup", fault)
        if plan.settings.lists and isinstance(self._ruleset, Competitive):
            # With no army, this asks only whether the battle could take any.
            tried = self._ruleset.with_list(plan.battle["game"], 0, {})
            if isinstance(tried, Refusal) and tried.code == "bad_setup":
                return tried
        summary = Summary(battle.summary.title, self._ruleset.id, "open", (), kind="tournament")
        return Tournament(plan, summary)

    def _fault_in(self, settings: Settings) -> str | None:
        points = settings.points
        faults = {
            "Only a Swiss tournament has a number of `rounds`.": (
                settings.rounds and settings.format != "swiss"
            ),
            "A `cut` is to two players or more, and follows Swiss or a round robin.": (
                settings.cut == 1 or (settings.cut and settings.format == "knockout")
            ),
            "A win is worth more than a loss, and a draw and a bye no more than a win.": not (
                points.loss <= points.draw <= points.win > points.loss
                and points.for_bye <= points.win
            ),
            "Name each tie-break once.": len(set(settings.tiebreaks)) < len(settings.tiebreaks),
            f"{self._ruleset.name} has no army lists.": (
                settings.lists and not isinstance(self._ruleset, Competitive)
            ),
        }
        return next((fault for fault, is_so in faults.items() if is_so), None)

    def resolve(self, command: Command) -> Command | Refusal:
        match command:
            case commands.Enlist():
                return Refusal("not_allowed", "An army comes from its text: send `list`.")
            case commands.Roster():
                read = roster.read(command.text, command.layout)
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

    def admit(self, state: Tournament, seat: int, command: Command) -> Command | Refusal:
        if not isinstance(command, naming.Naming):
            return command
        try:
            hosting.check_sender(state, seat, command)
            return naming.admit(state, command)
        except Refused as error:
            return error.refusal

    def decide(self, state: Tournament, seat: int, command: Command, play: Play) -> Refusal | None:
        reason = command.reason if isinstance(command, hosting.Act) else ""
        desk = Desk(self._ruleset, state, play, seat, reason)
        try:
            _check(desk, command)
            is_bearing = isinstance(command, _BEARING_ON_A_DRAFT)
            with drawing.keeping_draft_current(desk) if is_bearing else nullcontext():
                _HANDLERS[type(command)](desk, command)
        except Refused as error:
            return error.refusal
        rounds.carry_on(desk)
        return None

    def waiting(self, state: Tournament) -> list[Prompt]:
        return []

    def options(self, state: Tournament, prompt: Prompt, partial: Json) -> Choice | Refusal:
        return _NO_PROMPTS

    def deliveries(self, state: Tournament, head: bytes) -> Sequence[Delivery]:
        return fixtures.deliveries(self._ruleset, state)

    def units(self, state: Tournament) -> int:
        battle = self._battles.open(state.setup.battle)
        return 0 if isinstance(battle, Refusal) else self._battles.units(battle)

    def has_secrets(self, state: Tournament) -> bool:
        return state.settings.lists

    def summary(self, state: Tournament) -> Summary:
        return state.summary

    def view(self, state: Tournament, viewer: Viewer) -> TournamentView:
        return scene.view(state)

    def present(self, state: Tournament, record: Sequence[Event], viewer: Viewer) -> Presentation:
        return scene.present(state, record)

    def explain(self, state: Tournament, record: Sequence[Event], roll: Rolled) -> Explanation:
        why = story.PURPOSES[roll.purpose]
        how = "1 sends the first seat through" if roll.purpose == "toss" else "by entrant's number"
        return Explanation("The tournament", f"{why} ({how})", roll.pool, [])


def _check(desk: Desk, command: Command) -> None:
    state = desk.state
    if type(command) not in _HANDLERS:
        raise Refused("not_allowed", "That command must be written out before it is logged.")
    hosting.check_sender(state, desk.seat, command)
    if state.is_closed and not isinstance(command, Report):
        raise Refused("ended", "This tournament is over, and its standings are final.")
    hosting.check_reason(desk.seat, command)


def _read_roster(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, RosterQuery, "roster query")
    read = asked if isinstance(asked, Refusal) else roster.read(asked.text, asked.layout)
    return read if isinstance(read, Refusal) else dict(to_builtins(read))


def _preview_roster(arguments: Json) -> Json | Refusal:
    if isinstance(asked := parse(arguments, RosterQuery, "roster query"), Refusal):
        return asked
    return dict(to_builtins(roster.preview(asked.text, asked.layout)))
