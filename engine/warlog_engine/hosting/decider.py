"""What the deciders of a tournament and of a campaign do alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic

from warlog_engine.choices import Bot, Choice
from warlog_engine.contract import AnyRuleset, Prompt
from warlog_engine.decider.deliveries import Delivery, OpenBattle, Report
from warlog_engine.hosting.claims import Claims, Logged
from warlog_engine.hosting.commands import Claim, GiveEntropy, HostCommand, Reissue, senders_of
from warlog_engine.hosting.context import HostContext, S
from warlog_engine.hosting.roles import OFFICIALS, ORGANISER
from warlog_engine.hosting.state import if_lost
from warlog_engine.hosting.view import Trial
from warlog_engine.play import NO_DICE, Play
from warlog_engine.table import model as table
from warlog_engine.table.decider import Table
from warlog_engine.text.strings import MAX_REASON, text_fault
from warlog_engine.view import Kind, Summary
from warlog_engine.vocabulary import (
    DICE_EVENTS,
    SERVER,
    Command,
    Data,
    Event,
    Json,
    Refusal,
    Refused,
    Vocabulary,
    accepted,
    parse,
    plain,
    refusing,
)

Handlers = Mapping[type[Command], Callable[[Any, Any], None]]
"""Each is given the context and the command, and refuses by raising before it changes anything."""

_HANDLERS: Handlers = {
    GiveEntropy: HostContext.give_entropy,
    Claim: HostContext.claim,
    Reissue: HostContext.reissue,
}


class _Accepted(Exception):
    """Ends a trial at its first event. By then every check is passed, and nothing has changed."""


def _stop(*_: object) -> None:
    raise _Accepted


class Request(Data, frozen=True):
    log: str
    settings: Json
    chats: int = table.CHAT_QUOTA
    chat_length: int = table.MAX_CHAT
    now: int = 0


class HostDecider(ABC, Generic[S]):
    """With `open`, `evolve` and the rest that a subclass adds, it is a `Decider`."""

    kind: ClassVar[Kind]
    revision: ClassVar[int]
    setup_type: ClassVar[type[Data]]
    exports: ClassVar[Mapping[str, Callable[[Any], bytes]]]
    """By file name, what makes each from the view."""
    when_closed: ClassVar[str]
    nothing_by_hand: ClassVar[str]
    """What `verify` says when its claims have no notes."""
    bots: Mapping[str, Bot] = {}

    def __init__(
        self,
        ruleset: AnyRuleset,
        battles: Table,
        commands: Sequence[type[Command]],
        handlers: Handlers,
        events: Iterable[type[Event]],
    ) -> None:
        self._ruleset, self._battles, self._handlers = ruleset, battles, {**_HANDLERS, **handlers}
        servers_own = [kind for kind in commands if senders_of(kind) == ("server",)]
        self.commands = Vocabulary("command", commands, servers_own)
        self.events = Vocabulary[Event]("event", (*DICE_EVENTS, *events))

    @abstractmethod
    def _prepare(self, request: Request) -> Data: ...
    @abstractmethod
    def resolve(self, command: Command) -> Command | Refusal: ...
    @abstractmethod
    def _admit(self, state: S, seat: int, command: Command) -> Command: ...
    @abstractmethod
    def _context(self, state: S, play: Play, seat: int, reason: str) -> HostContext[S]: ...
    @abstractmethod
    def _carry_on(self, context: Any) -> None:
        """Whatever follows a command by itself."""

    @abstractmethod
    def _battle_setup(self, state: S, match: int) -> Callable[[], Json | Refusal]: ...
    @abstractmethod
    def claims(self, state: S, records: Iterable[Logged], *, is_whole: bool) -> Claims:
        """`is_whole` if the log is sealed, and the state has its secrets."""

    @property
    def revisions(self) -> dict[str, int]:
        return {self.kind: self.revision, **self._battles.revisions}

    @refusing
    def prepare(self, request: Json) -> Json:
        return plain(self._prepare(accepted(parse(request, Request, f"{self.kind} request"))))

    @refusing
    def admit(self, state: S, seat: int, command: Command) -> Command:
        self._check_sender(state, seat, command)
        return self._admit(state, seat, command)

    def decide(self, state: S, seat: int, command: Command, play: Play) -> Refusal | None:
        reason = command.reason if isinstance(command, HostCommand) else ""
        try:
            self._check_sender(state, seat, command)
            if state.is_closed and not isinstance(command, Report):
                raise Refused("ended", self.when_closed)
            _check_reason(seat, command)
            context = self._context(state, play, seat, reason)
            self._handlers[type(command)](context, command)
        except Refused as error:
            return error.refusal
        self._carry_on(context)
        return None

    def trial(self, state: S, command: Json, *, with_choices: bool = False) -> Trial:
        """As from the organiser, who gives a reason and may act for anyone. It changes nothing."""
        return Trial(self._judge(state, command))

    def _judge(self, state: S, command: Json) -> Refusal | None:
        try:
            read = accepted(self.commands.read({"reason": "A trial", **command}))
            admitted = accepted(self.admit(state, ORGANISER, accepted(self.resolve(read))))
            return self.decide(state, ORGANISER, admitted, Play(_stop, state, NO_DICE))
        except Refused as error:
            return error.refusal
        except _Accepted:
            return None

    def _check_sender(self, state: S, seat: int, command: Command) -> None:
        if type(command) not in self._handlers:
            raise Refused("not_allowed", "That command must be written out before it is logged.")
        role = "entrant" if seat in state.entrants else {**OFFICIALS, SERVER: "server"}.get(seat)
        if role not in (senders := senders_of(type(command))):
            raise Refused("not_allowed", f"That command is for the {' or the '.join(senders)}.")

    def deliveries(self, state: S, head: bytes) -> list[Delivery]:
        owed: list[Delivery] = []
        for match in state.unsealed:
            fixture, setup = state.fixtures[match], self._battle_setup(state, match)
            seating = tuple(table.Sit(one.occupant, one.name) for one in fixture.entrants)
            battle, lost = state.matches[match].battle, if_lost(state.log, match)
            owed += [OpenBattle(battle, setup, seating, lost), *fixture.orders]
        return owed

    def waiting(self, state: S) -> list[Prompt]:
        return []

    def options(self, state: S, prompt: Prompt, partial: Json) -> Choice | Refusal:
        return Refusal("wrong_phase", f"A {self.kind} asks no questions; send it commands.")

    def summary(self, state: S) -> Summary:
        return state.summary


def _check_reason(seat: int, command: Command) -> None:
    if not isinstance(command, HostCommand):
        return
    if command.reason and (fault := text_fault("reason", command.reason, MAX_REASON)):
        raise Refused("bad_text", fault)
    if seat in OFFICIALS and not (command.reason or command.is_routine):
        raise Refused("reason_required", "Give a reason for this: it goes in the log.")
