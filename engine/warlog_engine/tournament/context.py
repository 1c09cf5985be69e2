"""The context in which one of a tournament's commands is decided."""

from typing import ClassVar

from warlog_engine.contract import AnyRuleset
from warlog_engine.hosting.context import HostContext
from warlog_engine.hosting.roles import ORGANISER
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import Entrant, Match
from warlog_engine.vocabulary import Refused

_LOT_SIDES = 1000


class Context(HostContext[Tournament]):
    quota = 100
    refusals: ClassVar = {
        "change_quota": "Too many changes of device, list or plans: ask for a new link.",
        "incomplete": "Say which entrant.",
        "wrong_phase": "Each adds to the dice once, before the first round is drawn.",
    }

    ruleset: AnyRuleset

    def need_reason(self, what: str) -> None:
        if self.is_official and not self.reason:
            raise Refused("reason_required", f"Give a reason for {what}: it goes in the log.")

    def named(self, number: int | None) -> Entrant:
        return self.state.entrants[self.entrant(number)]

    def match(self, number: int) -> Match:
        return self.state.matches[self.known_match(number)]

    def draw_lots(self, entrants: list[int], purpose: str) -> list[int]:
        """Each gets a die of 1,000 sides, and another for ties. The lowest comes first."""
        self.log_cause()
        pool = [("lot", len(entrants))]
        rolls = [self.play.roll(pool, purpose, ORGANISER, sides=_LOT_SIDES).faces for _ in (1, 2)]
        return [entrant for *_, entrant in sorted(zip(*rolls, entrants, strict=True))]
