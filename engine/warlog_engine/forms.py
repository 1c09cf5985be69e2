"""A ruleset's battle options as a form, so that a client can offer them without knowing them."""

from collections.abc import Mapping

from msgspec import Struct, inspect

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


def form(
    options: type[Struct],
    blurb: str,
    *,
    main: Mapping[str, str],
    more: Mapping[str, str],
    names: Mapping[str, Mapping[str, str]],
    takes_lists: bool = False,
) -> Json:
    """`main` and `more` label the options to show. `names` gives an option's values as words."""
    described = inspect.type_info(options)
    known = {field.name: field for field in getattr(described, "fields", ())}
    fields = [
        _field(known[name], label, names.get(name), is_main=name in main)
        for name, label in {**main, **more}.items()
    ]
    return plain(Form(blurb, fields, takes_lists))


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
