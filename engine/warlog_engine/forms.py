"""A ruleset's battle options as a form, so that a client can offer them without knowing them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct, field, inspect

from warlog_engine.vocabulary import Data, Json, plain


class Field(Data, frozen=True):
    """One of `choices`, or with none, a whole number. Null leaves the option out."""

    name: str
    label: str
    default: object
    choices: tuple[tuple[object, str], ...] = ()
    least: int | None = None
    most: int | None = None
    is_main: bool = False


class Form(Data, frozen=True):
    blurb: str
    fields: list[Field]
    takes_lists: bool = False
    """The ruleset answers the `draft` query, and a list's `size` is an option."""
    scenarios: list[Json] = field(default_factory=list)
    """Each has the `id` for the `scenario` option. That and `map` also take a file's text."""


class Blank(Data, frozen=True):
    name: str
    label: str
    kind: Literal[
        "text",
        "number",
        "choice",
        "piece",
        "cell",
        "seat",
        "side",
        "counter",
        "entrant",
        "match",
        "sheet",
        "sheets",
        "file",
    ]
    default: Any = None
    choices: tuple[tuple[Any, str], ...] = ()
    least: int | None = None
    most: int | None = None
    is_optional: bool = False
    """A `seat` or `side` that is left out is the neutral one."""
    of: str = ""
    """The kind of sheet."""


class Act(Data, frozen=True):
    """A referee's command, as a form. Its `reason` is not among the blanks."""

    type: str
    label: str
    blanks: tuple[Blank, ...]
    reason: str = ""
    """What is logged if the referee gives none. If this is empty, they must."""


def form(
    options: type[Struct],
    blurb: str,
    *,
    main: Mapping[str, str],
    more: Mapping[str, str],
    names: Mapping[str, Mapping[str, str]],
    takes_lists: bool = False,
    scenarios: Sequence[Json] = (),
) -> Json:
    """`main` and `more` label the options to show. `names` gives an option's values as words."""
    described = inspect.type_info(options)
    known = {one.name: one for one in getattr(described, "fields", ())}
    fields = [
        _field(known[name], label, names.get(name), is_main=name in main)
        for name, label in {**main, **more}.items()
    ]
    return plain(Form(blurb, fields, takes_lists, list(scenarios)))


def _field(
    field: inspect.Field, label: str, names: Mapping[str, str] | None, *, is_main: bool
) -> Field:
    kind = field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
    choices: list[tuple[object, str]]
    if names is not None:
        choices = list(names.items())
    elif isinstance(kind, inspect.LiteralType):
        choices = [(value, str(value).replace("_", " ").capitalize()) for value in kind.values]
    elif isinstance(kind, inspect.IntType):
        return Field(field.name, label, field.default, (), kind.ge, kind.le, is_main)
    else:
        choices = [(True, "Yes"), (False, "No")]
    if field.default is None:
        choices.insert(0, (None, "Automatic"))
    return Field(field.name, label, field.default, tuple(choices), is_main=is_main)
