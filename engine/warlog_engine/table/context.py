"""The context in which one command is decided, and the ways that it can end the battle."""

from msgspec import Struct

from warlog_engine.contract import AnyRuleset, Debriefing, ManySided
from warlog_engine.play import Play
from warlog_engine.table import model
from warlog_engine.table.model import TableState
from warlog_engine.vocabulary import Event, Refusal


def sides_left(ruleset: AnyRuleset, state: TableState) -> list[int]:
    if state.summary.status == "running" and isinstance(ruleset, ManySided):
        return ruleset.sides_left(state.game)
    return list(range(state.sides))


class Context(Struct, frozen=True):
    ruleset: AnyRuleset
    state: TableState
    play: Play

    def emit(self, event: Event) -> None:
        self.play.emit(event)

    def side_of(self, seat: int) -> int:
        return self.state.summary.seats[seat].side

    @property
    def sides_left(self) -> list[int]:
        return sides_left(self.ruleset, self.state)

    def end(self, reason: str, winner: int | None) -> None:
        is_running = self.state.summary.status == "running"
        if is_running:
            self.ruleset.finish(self.state.game, self.play)
        if self.state.summary.terms.campaign and isinstance(self.ruleset, Debriefing):
            facts = self.ruleset.debrief(self.state.game) if is_running else None
            self.emit(model.Debriefed(self.play.record, facts))
        self.emit(model.Ended(reason, winner))

    def lose(self, side: int, reason: str) -> Refusal | None:
        """With three or four sides, the rest play on."""
        if self.state.sides > 2 and isinstance(self.ruleset, ManySided):
            return self.ruleset.withdraw(self.state.game, side, self.play)
        self.end(reason, 1 - side)
        return None

    def end_unplayed(self) -> None:
        """A tournament's or campaign's battle goes to the one player who came to it."""
        absent = [seat for seat, given in enumerate(self.state.entropy) if given is None]
        if self.state.summary.terms.host:
            self.emit(model.Missed(absent))
            if len(absent) == 1:
                return self.end("no_show", 1 - self.side_of(absent[0]))
        return self.end("abandoned", None)
