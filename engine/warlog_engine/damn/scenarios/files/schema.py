"""What a scenario's file holds, beyond the script that is logged."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.damn.model.profiles import Budget, Rounds, Rule
from warlog_engine.damn.model.script import Role, Script, Troops
from warlog_engine.grids.squares import Rect

Drawing = Annotated[tuple[str, ...], Meta(extra={"is": "drawing"})]
ThemeId = Annotated[str, Meta(extra={"is": "theme"})]


class RoleSpec(Role, frozen=True, kw_only=True):
    deploy: Rect
    units: Troops = ()
    """With none, its players bring lists."""
    themes: Annotated[tuple[ThemeId, ...], Meta(max_length=2)] = ()


class Scenario(Script, frozen=True, kw_only=True):
    roles: Annotated[tuple[RoleSpec, ...], Meta(max_length=4)] = ()
    map: Drawing = ()
    deploy: Annotated[tuple[Rect, ...], Meta(max_length=4)] = ()
    """For each side, if there are no roles."""
    objective: Rect | None = None
    rounds: Rounds | None = None
    budget: Budget | None = None
    options: Annotated[tuple[Rule, ...], Meta(max_length=20)] = ()
    groups: bool | None = None
    light: Literal["day", "night"] | None = None
    weather: Literal["clear", "storm"] | None = None

    @property
    def homes(self) -> tuple[Rect, ...]:
        return self.deploy or tuple(role.deploy for role in self.roles)

    @property
    def is_only_a_map(self) -> bool:
        parts = (self.roles, self.zones, self.counters, self.objects, self.traps, self.rules)
        more = (self.goals, self.neutrals, self.alliances, self.beasts)
        return self.isolation and not (any(parts) or any(more))
