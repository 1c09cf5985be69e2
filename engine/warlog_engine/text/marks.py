"""Marks for the fields of commands and setups that hold what people type."""

from msgspec import Meta, Struct


class Typed(Struct, frozen=True):
    what: str = ""
    limit: int | None = None
    is_label: bool = False
    unless: str = ""
    only_if: tuple[str, str] | None = None


def typed(what: str, limit: int | None = None, *, unless: str = "") -> Meta:
    """One line, which a refusal calls `what`. The text `unless` is warlog's own."""
    return Meta(extra={"typed": Typed(what, limit, unless=unless)})


def label(*, only_if: tuple[str, str] | None = None) -> Meta:
    """A thing's name, which `resolve` or `admit` has checked. Namesakes share a placeholder.

    `only_if` is another field of the struct, and the value that it must have.
    """
    return Meta(extra={"typed": Typed(is_label=True, only_if=only_if)})


def holds(shape: type[Struct] | str) -> Meta:
    """Plain data in the shape of a struct, or of the one in this attribute of the ruleset."""
    return Meta(extra={"holds": shape})


AS_GIVEN = Meta(extra={"as_given": True})
"""Plain data that is only ever shown, in which any string may have been typed."""
