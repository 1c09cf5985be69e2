"""Which deeds can be done now, and with what. The rules are asked, so a form cannot disagree."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from warlog_engine.campaign.model import Campaign
from warlog_engine.campaign.rules import Chronicle
from warlog_engine.campaign.view import Card
from warlog_engine.forms import Field, Form
from warlog_engine.hosting.view import Trial
from warlog_engine.vocabulary import Json, Refusal

_ANY_TEXT = "As yet unnamed"
_WANTS_MORE = "incomplete"
_WHATEVER_IS_PICKED = ("malformed", "no_army")
_MOST_NEEDED = 3
"""Of sheets, by any battle."""


class Filling:
    """One deed's form, of which some fields are filled in. None is a field that is left out."""

    def __init__(
        self,
        rules: Chronicle,
        state: Campaign,
        deed: Form,
        command: Json,
        judge: Callable[[Json], Refusal | None],
    ) -> None:
        self._rules, self._state, self._deed = rules, state, deed
        self._command, self._judge = command, judge

    def trial(self, *, with_choices: bool) -> Trial:
        found = Trial(self._refusal(self._command))
        names = {field.name for field in self._deed.blanks}
        settled = {name: value for name, value in self._command.items() if name not in names}
        for field in self._deed.blanks if with_choices else ():
            if not self._narrow(field, settled, found):
                break
        return found

    def _narrow(self, field: Field, settled: Json, found: Trial) -> bool:
        """By the fields before it, so that those can always be changed. False if it is open."""
        name, value = field.name, self._command.get(field.name)

        def is_refused(one: object) -> bool:
            return self._refusal(settled | {name: one}) is not None

        if field.kind == "number":
            amounts = range(field.least or 0, (field.most or 0) + 1)
            if amounts and is_refused(amounts[-1]):
                found.most[name] = amounts.start + bisect_left(amounts[1:], True, key=is_refused)
        elif field.kind == "sheets" or (field.kind == "text" and field.choices):
            found.choices[name] = self._additions(field, settled, value)
            if value and not is_refused(value):
                settled[name] = value
        elif field.kind not in ("text", "file"):
            every = [None] * field.is_optional + self._candidates(field)
            found.choices[name] = [one for one in every if not is_refused(one)]
            settled[name] = value
            return value in found.choices[name]
        return True

    def _additions(self, field: Field, settled: Json, value: object) -> list[Any]:
        """What may join those that are picked. A crew, or a party, may take several to be legal."""
        is_text = field.kind == "text"
        picked = value if isinstance(value, list) else []
        unfinished = () if is_text else (_WANTS_MORE, "illegal_list")
        found = []
        for one in self._candidates(field) if is_text else self._fit(field):
            more = f"{value},{one}" if value else one
            refusal = self._refusal(settled | {field.name: more if is_text else [*picked, one]})
            if refusal is None or refusal.code in unfinished:
                found.append(one)
        return found

    def _refusal(self, command: Json) -> Refusal | None:
        """None if its empty fields can be so filled in that it is accepted."""
        empty = [field for field in self._deed.blanks if field.name not in command]
        if needed := next((field for field in empty if not field.is_optional), None):
            nothing = Refusal(_WANTS_MORE, f"There is nothing to choose for “{needed.label}”.")
            return self._with_any(command, needed) if self._candidates(needed) else nothing
        refusal = self._judge({name: one for name, one in command.items() if one is not None})
        if refusal and refusal.code == _WANTS_MORE:
            for field in empty:
                if self._candidates(field) and self._with_any(command, field) is None:
                    return None
        return refusal

    def _with_any(self, command: Json, field: Field) -> Refusal | None:
        first = None
        for one in self._candidates(field):
            if (refusal := self._refusal(command | {field.name: one})) is None:
                return None
            first = first or refusal
            if refusal.code in _WHATEVER_IS_PICKED and field.kind != "entrant":
                break
        return first

    def _candidates(self, field: Field) -> list[Any]:
        state = self._state
        match field.kind:
            case "entrant":
                own = self._command.get("entrant") if self._deed.who == "entrant" else None
                return [number for number in state.entrants if number != own]
            case "match":
                return [number for number, one in state.matches.items() if one.is_under_way]
            case "sheet":
                return [card.id for card in self._cards if field.of in ("", card.kind)]
            case "sheets":
                fit = self._fit(field)
                return [fit[:count] for count in range(min(len(fit), _MOST_NEEDED) + 1)]
            case "number":
                return [max(1, field.least or 0)]
            case "text" if not field.choices:
                return [_ANY_TEXT]
        return [value for value, _ in field.choices]

    def _fit(self, field: Field) -> list[int]:
        return [
            card.id
            for card in self._cards
            if card.kind == field.of and not (card.absence or card.id in self._state.engaged)
        ]

    @cached_property
    def _cards(self) -> Sequence[Card]:
        """An entrant's own and borrowed sheets, or for the organiser all of them."""
        cards = self._rules.cards(self._state, list(self._state.sheets.values()))
        if self._deed.who != "entrant":
            return cards
        own = self._command.get("entrant")
        return [card for card in cards if own in (card.owner, card.lent_to) and not card.is_gone]
