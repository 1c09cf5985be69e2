"""What a decider must do. Each runs one kind of log, such as battles or tournaments."""

from collections.abc import Sequence
from typing import Any, Protocol

from msgspec import Struct

from warlog_engine.contract import Rules, State
from warlog_engine.decider.deliveries import Delivery
from warlog_engine.view import Presentation, Summary, Viewer
from warlog_engine.vocabulary import Command, Data, Event, Json, Refusal, Vocabulary


class Alarm(Struct, frozen=True):
    """What the server must log at a time, unless another record comes first."""

    at: int
    command: Command


class Decider(Rules[State], Protocol[State]):
    commands: Vocabulary[Command]
    events: Vocabulary[Event]

    @property
    def setup_type(self) -> type[Data]: ...

    @property
    def revisions(self) -> dict[str, int]:
        """Each rises whenever the outcome of a command could change."""

    def prepare(self, request: Json) -> Json | Refusal:
        """Turn a request into a setup that needs no catalogue."""

    def open(self, setup: Json) -> State | Refusal: ...

    def admit(self, state: State, seat: int, command: Command) -> Command | Refusal:
        """As `Admitting.admit`."""

    def summary(self, state: State) -> Summary:
        """Who is in the log, and its outcome if it has one."""

    def alarm(self, state: State) -> Alarm | None:
        """The next one. While there is one, the decider also takes `Resumed`."""

    def deliveries(self, state: State, head: bytes) -> Sequence[Delivery]:
        """What is owed to other logs, in order, whether or not it has been done already."""

    def view(self, state: State, viewer: Viewer) -> Any:
        """The one of `registry.AnyView` for this kind of log."""

    def present(self, state: State, events: Sequence[Event], viewer: Viewer) -> Presentation:
        """Present the events of one record that a viewer may see, given the state after it."""


AnyDecider = Decider[Any]
