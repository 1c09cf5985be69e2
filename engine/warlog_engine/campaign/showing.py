"""A campaign's view, and each record as a patch to it and as lines of story."""

from collections.abc import Iterable, Sequence

from msgspec.structs import asdict, replace

from warlog_engine.campaign import model
from warlog_engine.campaign.model import Campaign, Sheet
from warlog_engine.campaign.rules import Chronicle
from warlog_engine.campaign.view import CampaignView, Card, Match
from warlog_engine.forms import Field, Form, choice
from warlog_engine.hosting import roles
from warlog_engine.hosting.state import Claimed, Reissued
from warlog_engine.hosting.view import DICE_SEALED, by_text, story_line
from warlog_engine.table.story import VERDICTS
from warlog_engine.terms import Dispute
from warlog_engine.view import Presentation
from warlog_engine.vocabulary import DiceFixed, Event, Json, Rolled

_MATCH = Field("match", "Match", "match")
_OF_MATCHES = (model.Challenged, model.Opened, model.Disputed, model.CalledOff, model.Sealed)


def deeds(rules: Chronicle, state: Campaign) -> list[Form]:
    fields = {
        id: one.label for editables in rules.editables.values() for id, one in editables.items()
    }
    correction = (
        Field("sheet", "Sheet", "sheet"),
        choice("field", "Field", fields),
        Field("value", "New value", "text"),
    )
    winner = Field("winner", "Winner", "entrant", is_optional=True)
    name, commas = Field("name", "Name", "text"), "Commas part several things; none clears them."
    organisers = [
        Form("correct", "Correct a sheet", commas, correction),
        Form("enter", "Add a player", "They get a personal link.", (name,)),
        Form("cancel", "Cancel a match", "It ends, and changes no sheet.", (_MATCH,)),
        Form("finish", "Finish the campaign", "Its log is sealed, for good.", (winner,)),
    ]
    return rules.deeds(state.book) + [replace(deed, who="organiser") for deed in organisers]


def _cards(rules: Chronicle, state: Campaign, sheets: Iterable[Sheet]) -> dict[str, Card]:
    cards = rules.cards(state, list(sheets))
    return {str(card.id): replace(card, match=state.engaged.get(card.id, 0)) for card in cards}


def _changed_cards(rules: Chronicle, state: Campaign) -> Json:
    """Each new card, and of the others only the fields that differ."""
    before = replace(state, sheets=state.sheets_before, engaged=state.engaged_before)
    changed = [sheet for id, sheet in state.sheets.items() if sheet != before.sheets.get(id)]
    owners = {one.owner for sheet in changed for one in (sheet, before.sheets.get(sheet.id, sheet))}
    moved = {id for id, _ in state.engaged.items() ^ before.engaged.items()}
    ids = [id for id, sheet in state.sheets.items() if sheet.owner in owners or id in moved]
    old = _cards(rules, before, (before.sheets[id] for id in ids if id in before.sheets))
    patch: Json = {}
    for id, card in _cards(rules, state, (state.sheets[id] for id in ids)).items():
        if id not in old:
            patch[id] = card
        elif card != old[id]:
            was = asdict(old[id])
            patch[id] = {name: value for name, value in asdict(card).items() if value != was[name]}
    return {"sheets": patch} if patch else {}


def view(rules: Chronicle, state: Campaign) -> CampaignView:
    summary = state.summary
    return CampaignView(
        title=summary.title,
        ruleset=summary.ruleset,
        status=summary.status,
        settings=state.setup.settings,
        deeds=deeds(rules, state),
        entrants=by_text(state.entrants),
        sheets=_cards(rules, state, state.sheets.values()),
        matches=by_text(state.matches),
        history={str(number): one for number, one in enumerate(state.history, 1)},
        outcome=summary.outcome,
        correctable={name: list(rules.editables[kind]) for name, kind in state.kinds.items()},
    )


def present(rules: Chronicle, state: Campaign, record: Sequence[Event]) -> Presentation:
    out, entries = Presentation(), 0
    for event in record:
        if isinstance(event, model.Entered | Claimed):
            out.put("entrants", str(event.entrant), state.entrants[event.entrant])
        elif isinstance(event, model.Enrolled | model.Changed):
            entries += bool(event.text)
        elif isinstance(event, _OF_MATCHES):
            out.put("matches", str(event.match), state.matches[event.match])
        if line := _line(rules, state, event):
            out.tell(story_line(event, line))
    for number in range(len(state.history) - entries, len(state.history)):
        out.put("history", str(number + 1), state.history[number])
    out.patch |= {"status": state.summary.status, "outcome": state.summary.outcome}
    if any(isinstance(event, model.Caused) for event in record):
        out.costly = lambda: _changed_cards(rules, state)
    return out


def between(state: Campaign, match: Match) -> str:
    names = [state.entrants[number].name for number in match.players]
    return f"Match {match.number} ({' and '.join(names)}, at {match.ground})"


def _called(state: Campaign, id: int) -> str:
    """Our word comes first, so that a name cannot pass for a roll or a result."""
    sheet = state.sheets[id]
    whose = f" ({state.entrants[sheet.owner].name})" if sheet.owner else ""
    return f"{sheet.kind.capitalize()} {sheet.name}{whose}"


def _line(rules: Chronicle, state: Campaign, event: Event) -> str | None:
    match event:
        case model.Caused(is_by_hand=True):
            return f"Organiser's act: {event.reason}"
        case model.Entered(_, name):
            return f"Joined: {name}."
        case Reissued(roles.ORGANISER):
            return "A new link replaces the old one: the organiser's."
        case Reissued(link):
            whose = state.entrants[link].name if isinstance(link, int) else link.replace("_", "-")
            return f"A new link replaces the old one: {whose}."
        case DiceFixed():
            return DICE_SEALED
        case model.Enrolled(sheet, text):
            return f"{_called(state, sheet['id'])}: {text}"
        case model.Changed(id, _, text) if text:
            return f"{_called(state, id)}: {text}"
        case Rolled():
            faces, why = " ".join(map(str, event.faces)), rules.purposes[event.purpose]
            return f"Roll {event.number}, {why} ({state.sheets[int(event.piece)].name}): {faces}."
        case model.Won():
            return f"The end: {event.text}"
    return _match_line(state, event) if isinstance(event, _OF_MATCHES) else None


def _stage(dispute: Dispute) -> str:
    if (ruling := dispute.ruling) is None:
        return f"raised: {dispute.reason}"
    return f"ruled on by {ruling.by} ({VERDICTS[ruling.verdict]}): {ruling.reason}"


def _match_line(state: Campaign, event: Event) -> str | None:
    match event:
        case model.Challenged(number):
            return f"{between(state, state.matches[number])} is proposed."
        case model.Opened(number, battle):
            return f"{between(state, state.matches[number])} begins, as battle {battle}."
        case model.Disputed(number, dispute):
            return f"In match {number}, a dispute of {dispute.subject} is {_stage(dispute)}"
        case model.CalledOff(number, why):
            return f"{between(state, state.matches[number])} is off. {why}."
        case model.Sealed(number, _, result) if state.matches[number].status == "fought":
            return f"{between(state, state.matches[number])} is over. {result}"
    return None
