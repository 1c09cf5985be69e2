"""A campaign behind the decider interface."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from warlog_engine.campaign import model, organiser, showing
from warlog_engine.campaign.claims import claims
from warlog_engine.campaign.context import Context
from warlog_engine.campaign.evolve import evolve
from warlog_engine.campaign.exports import EXPORTS
from warlog_engine.campaign.matches import Matches
from warlog_engine.campaign.model import Campaign, Setup
from warlog_engine.campaign.rules import Advising, Chronicle
from warlog_engine.campaign.trials import Filling
from warlog_engine.campaign.view import CampaignView, Settings
from warlog_engine.contract import Admitting, AnyRuleset, Explanation
from warlog_engine.decider.deliveries import (
    ReportDispute,
    ReportLost,
    ReportOutcome,
)
from warlog_engine.hosting.claims import Claims, Logged
from warlog_engine.hosting.commands import SignUp
from warlog_engine.hosting.decider import Handlers, HostDecider, Request
from warlog_engine.hosting.roles import ORGANISER, official
from warlog_engine.hosting.view import Trial
from warlog_engine.play import Play
from warlog_engine.queries import answer
from warlog_engine.table import model as table
from warlog_engine.table.decider import Table
from warlog_engine.terms import Terms
from warlog_engine.text.names import name_fault
from warlog_engine.view import Presentation, Summary, Viewer
from warlog_engine.vocabulary import (
    Command,
    Event,
    Json,
    Refusal,
    Refused,
    Rolled,
    accepted,
    parse,
    plain,
)


class CampaignDecider(HostDecider[Campaign]):
    kind = "campaign"
    revision = 2
    setup_type = Setup
    exports = EXPORTS
    when_closed = "This campaign is over."
    nothing_by_hand = "No sheet was changed by hand."

    def __init__(self, ruleset: AnyRuleset, rules: Chronicle, battles: Table) -> None:
        self.rules, self._matches = rules, Matches(rules, battles)
        handlers: Handlers = {
            SignUp: organiser.enter,
            model.Enter: organiser.enter,
            model.Correct: partial(organiser.correct, rules),
            model.Finish: organiser.finish,
            model.Challenge: self._matches.challenge,
            model.Accept: self._matches.accept,
            model.Decline: self._matches.decline,
            model.Cancel: self._matches.cancel,
            ReportDispute: self._matches.disputed,
            ReportLost: self._matches.lost,
            ReportOutcome: self._matches.ended,
            **dict.fromkeys(rules.commands, rules.decide),
        }
        commands = (*model.COMMANDS, *rules.commands)
        super().__init__(ruleset, battles, commands, handlers, model.EVENTS)

    evolve = staticmethod(evolve)

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        return answer({"form": lambda _: self.rules.form()}, name, arguments)

    def _prepare(self, request: Request) -> Setup:
        settings = accepted(parse(request.settings, Settings, "settings"))
        settings = replace(settings, title=settings.title or f"A {self._ruleset.name} campaign")
        if fault := name_fault("title", settings.title, table.MAX_TITLE):
            raise Refused("bad_text", fault)
        terms = Terms(settings.clock, settings.delay, official(ORGANISER), witness=settings.witness)
        # For its checks of the clock.
        trial = accepted(self._battles.prepare(plain(table.Request(terms=terms))))
        accepted(self._battles.open(trial))
        book = accepted(self.rules.prepare(settings.rules, settings.options))
        return Setup(request.log, settings, terms, book, request.chats, request.chat_length)

    def open(self, setup: Json) -> Campaign | Refusal:
        if isinstance(plan := parse(setup, Setup, "setup"), Refusal):
            return plan
        if isinstance(opened := self.rules.open(plan.book), Refusal):
            return opened
        book, first = opened
        summary = Summary(plan.settings.title, self._ruleset.id, "open", (), kind="campaign")
        kinds = {str(kind.__struct_config__.tag): kind for kind in self.rules.kinds}
        sheets = {id: replace(sheet, id=id) for id, sheet in enumerate(first, 1)}
        return Campaign(
            log=plan.log, summary=summary, setup=plan, book=book, kinds=kinds, sheets=sheets
        )

    def resolve(self, command: Command) -> Command | Refusal:
        return command if isinstance(command, model.COMMANDS) else self.rules.resolve(command)

    def _admit(self, state: Campaign, seat: int, command: Command) -> Command:
        if isinstance(command, SignUp | model.Enter):
            return replace(command, name=organiser.new_name(state, command.name))
        if isinstance(command, model.Correct):
            return organiser.written_out(state, self.rules, command)
        if isinstance(self.rules, Admitting):
            return accepted(self.rules.admit(state, seat, command))
        return command

    def trial(self, state: Campaign, command: Json, *, with_choices: bool = False) -> Trial:
        for deed in showing.deeds(self.rules, state):
            # A correction's value is typed, so no search would find one.
            if deed.type == command.get("type") != "correct":
                filling = Filling(self.rules, state, deed, command, partial(self._judge, state))
                return filling.trial(with_choices=with_choices)
        return super().trial(state, command)

    def _judge(self, state: Campaign, command: Json) -> Refusal | None:
        refusal = super()._judge(state, command)
        if refusal is None and isinstance(self.rules, Advising):
            return self.rules.advise(state, accepted(self.commands.read(command)))
        return refusal

    def _context(self, state: Campaign, play: Play, seat: int, reason: str) -> Context:
        entrant = state.entrants.get(seat)
        by = official(seat) if seat == ORGANISER else entrant.name if entrant else ""
        cause = model.Caused(play.record, by, reason, is_by_hand=seat == ORGANISER and bool(reason))
        context = Context(state, play, seat, reason, cause)
        if entrant:
            context.check_quota(seat)
        return context

    def _carry_on(self, context: Context) -> None:
        state = context.state
        if not state.is_closed:
            self.rules.carry_on(context)
        if state.is_closed:
            for match in [one for one in state.matches.values() if one.is_under_way]:
                self._matches.call_off(context, match, "The campaign is over")
            if not state.unsealed:
                context.play.emit(model.Ended())

    def _battle_setup(self, state: Campaign, match: int) -> Callable[[], Json | Refusal]:
        setup = state.fixtures[match].setup or {}
        return lambda: setup

    def claims(self, state: Campaign, records: Iterable[Logged], *, is_whole: bool) -> Claims:
        return claims(state, records)

    def alarm(self, state: Campaign) -> None:
        return None

    def units(self, state: Campaign) -> int:
        return 0

    def has_secrets(self, state: Campaign) -> bool:
        return False

    def view(self, state: Campaign, viewer: Viewer) -> CampaignView:
        return showing.view(self.rules, state)

    def present(self, state: Campaign, record: Sequence[Event], viewer: Viewer) -> Presentation:
        return showing.present(self.rules, state, record)

    def explain(self, state: Campaign, record: Sequence[Event], roll: Rolled) -> Explanation:
        who = f"The campaign, for {state.sheets[int(roll.piece)].name}"
        return Explanation(who, self.rules.purposes[roll.purpose], roll.pool, [])
