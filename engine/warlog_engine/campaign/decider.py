"""A campaign behind the decider interface."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from warlog_engine.campaign import model, office, scene
from warlog_engine.campaign.evolve import OFFICIAL, evolve
from warlog_engine.campaign.ledger import Ledger
from warlog_engine.campaign.matches import Lists
from warlog_engine.campaign.model import Campaign, Fixture, Setup
from warlog_engine.campaign.rules import Chronicle
from warlog_engine.campaign.view import CampaignView, Settings
from warlog_engine.choices import Bot, Choice
from warlog_engine.contract import Admitting, AnyRuleset, Explanation, Prompt
from warlog_engine.decider.contract import Alarm
from warlog_engine.decider.deliveries import (
    Delivery,
    OpenBattle,
    Report,
    ReportDispute,
    ReportLost,
    ReportOutcome,
)
from warlog_engine.hosting import core as hosting
from warlog_engine.hosting.core import ORGANISER, Act
from warlog_engine.play import Play
from warlog_engine.queries import answer
from warlog_engine.table import model as table
from warlog_engine.table.decider import Table
from warlog_engine.terms import Terms
from warlog_engine.text.names import name_fault
from warlog_engine.view import Presentation, Summary, Viewer
from warlog_engine.vocabulary import (
    DICE_EVENTS,
    Command,
    Event,
    Json,
    Refusal,
    Refused,
    Rolled,
    Vocabulary,
    parse,
    plain,
)

REVISION = 2


class CampaignDecider:
    def __init__(self, ruleset: AnyRuleset, rules: Chronicle, battles: Table) -> None:
        self._ruleset, self.rules, self._battles = ruleset, rules, battles
        self.commands = hosting.vocabulary(*model.COMMANDS, *rules.commands)
        self.events = Vocabulary[Event]("event", (*DICE_EVENTS, *model.EVENTS))

    evolve = staticmethod(evolve)

    @property
    def revisions(self) -> dict[str, int]:
        return {"campaign": REVISION, **self._battles.revisions}

    @property
    def bots(self) -> Mapping[str, Bot]:
        return {}

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        return answer({"form": lambda _: self.rules.form()}, name, arguments)

    def prepare(self, request: Json) -> Json | Refusal:
        asked = parse(request, hosting.Request, "campaign request")
        if isinstance(asked, Refusal):
            return asked
        if isinstance(settings := parse(asked.settings, Settings, "settings"), Refusal):
            return settings
        settings = replace(settings, title=settings.title or f"A {self._ruleset.name} campaign")
        if fault := name_fault("title", settings.title, table.MAX_TITLE):
            return Refusal("bad_text", fault)
        terms = Terms(settings.clock, settings.delay, OFFICIAL)
        # For its checks of the clock.
        if isinstance(trial := self._battles.prepare(plain(table.Request(terms=terms))), Refusal):
            return trial
        if isinstance(refusal := self._battles.open(trial), Refusal):
            return refusal
        if isinstance(book := self.rules.prepare(settings.rules, settings.options), Refusal):
            return book
        return plain(Setup(asked.log, settings, terms, book, asked.chats, asked.chat_length))

    def open(self, setup: Json) -> Campaign | Refusal:
        if isinstance(plan := parse(setup, Setup, "setup"), Refusal):
            return plan
        if isinstance(opened := self.rules.open(plan.book), Refusal):
            return opened
        book, first = opened
        summary = Summary(plan.settings.title, self._ruleset.id, "open", (), kind="campaign")
        kinds = {str(kind.__struct_config__.tag): kind for kind in self.rules.kinds}
        sheets = {id: replace(sheet, id=id) for id, sheet in enumerate(first, 1)}
        return Campaign(plan, summary, book, kinds, sheets)

    def resolve(self, command: Command) -> Command | Refusal:
        return command if isinstance(command, model.COMMANDS) else self.rules.resolve(command)

    def admit(self, state: Campaign, seat: int, command: Command) -> Command | Refusal:
        try:
            hosting.check_sender(state, seat, command)
            if isinstance(command, hosting.SignUp | model.Enter):
                return replace(command, name=office.new_name(state, command.name))
            if isinstance(command, model.Correct):
                return office.written_out(state, self.rules, command)
            if isinstance(self.rules, Admitting):
                return self.rules.admit(state, seat, command)
        except Refused as error:
            return error.refusal
        return command

    def decide(self, state: Campaign, seat: int, command: Command, play: Play) -> Refusal | None:
        reason = command.reason if isinstance(command, Act) else ""
        entrant = state.entrants.get(seat)
        by = OFFICIAL if seat == ORGANISER else entrant.name if entrant else ""
        is_by_hand = seat == ORGANISER and bool(reason)
        ledger = Ledger(
            state, play, seat, model.Caused(play.record, by, reason, is_by_hand=is_by_hand)
        )
        lists = Lists(ledger, self.rules, self._battles)
        try:
            hosting.check_sender(state, seat, command)
            if state.is_closed and not isinstance(command, Report):
                raise Refused("ended", "This campaign is over.")
            hosting.check_reason(seat, command)
            if entrant:
                office.check_quota(state, seat)
            self._decide(lists, command)
        except Refused as error:
            return error.refusal
        if not state.is_closed:
            self.rules.carry_on(ledger)
        if state.is_closed:
            for match in [one for one in state.matches.values() if one.is_under_way]:
                lists.call_off(match, "The campaign is over")
            if not state.unsealed:
                play.emit(model.Ended())
        return None

    def _decide(self, lists: Lists, command: Command) -> None:
        ledger = lists.ledger
        match command:
            case hosting.GiveEntropy():
                office.give_entropy(ledger, command)
            case hosting.SignUp() | model.Enter():
                office.enter(ledger, command)
            case hosting.Claim():
                office.claim(ledger, command)
            case hosting.Reissue():
                office.reissue(ledger, command)
            case model.Correct():
                office.correct(ledger, self.rules, command)
            case model.Finish():
                office.finish(ledger, command)
            case model.Challenge():
                lists.challenge(command)
            case model.Accept():
                lists.accept(command)
            case model.Decline():
                lists.decline(command)
            case model.Cancel():
                lists.cancel(command)
            case ReportDispute():
                lists.disputed(command)
            case ReportLost():
                lists.lost(command)
            case ReportOutcome():
                lists.ended(command)
            case Act():
                self.rules.decide(ledger, command)

    def deliveries(self, state: Campaign, head: bytes) -> Sequence[Delivery]:
        owed: list[Delivery] = []
        for number, fixture in state.unsealed.items():
            owed += [_opening(state, number, fixture), *fixture.orders]
        return owed

    def alarm(self, state: Campaign) -> Alarm | None:
        return None

    def waiting(self, state: Campaign) -> list[Prompt]:
        return []

    def options(self, state: Campaign, prompt: Prompt, partial: Json) -> Choice | Refusal:
        return Refusal("wrong_phase", "A campaign asks no questions; send it commands.")

    def units(self, state: Campaign) -> int:
        return 0

    def has_secrets(self, state: Campaign) -> bool:
        return False

    def summary(self, state: Campaign) -> Summary:
        return state.summary

    def view(self, state: Campaign, viewer: Viewer) -> CampaignView:
        return scene.view(self.rules, state)

    def present(self, state: Campaign, record: Sequence[Event], viewer: Viewer) -> Presentation:
        return scene.present(self.rules, state, record)

    def explain(self, state: Campaign, record: Sequence[Event], roll: Rolled) -> Explanation:
        who = f"The campaign, for {state.sheets[int(roll.piece)].name}"
        return Explanation(who, self.rules.purposes[roll.purpose], roll.pool, [])


def _opening(state: Campaign, match: int, fixture: Fixture) -> OpenBattle:
    seating = tuple(table.Sit(hosting.sitter(one), one.name) for one in fixture.entrants)
    setup, lost = fixture.setup or {}, hosting.if_lost(state.setup.log, match)
    return OpenBattle(state.matches[match].battle, lambda: setup, seating, lost)
