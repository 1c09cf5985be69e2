"""A campaign as plain text: its sheets, matches, history and deeds."""

from collections.abc import Iterable

from warlog_client.terminal.tournaments import columns
from warlog_engine.campaign.exports import by_kind, cause
from warlog_engine.campaign.view import CampaignView, Card, Entry

_WIDEST_TABLE = 130


def _facts(card: Card) -> list[tuple[str, object]]:
    return [*card.cells, *[("In match", card.match)] * bool(card.match)]


def sheet(view: CampaignView, card: Card) -> list[str]:
    whose = f", of {view.name(card.owner)}" * bool(card.owner)
    facts = columns([(label, "-" if value == "" else value) for label, value in _facts(card)])
    return [f"#{card.id} {card.name} ({card.kind}{whose})", *(f"  {line}" for line in facts)]


def _alike(view: CampaignView, kind: str, cards: list[Card]) -> list[str]:
    heads = ["", kind.capitalize(), "Whose", *dict(cards[0].cells), "In match"]
    rows = [
        (f"#{one.id}", one.name, view.name(one.owner), *dict(one.cells).values(), one.match or "")
        for one in sorted(cards, key=lambda one: (one.owner, one.is_gone, one.id))
    ]
    table = columns([heads, *rows])
    if max(map(len, table)) <= _WIDEST_TABLE:
        return table
    return [line for card in cards for line in sheet(view, card)]


def matches(view: CampaignView) -> list[str]:
    rows = [
        (
            *(one.number, one.ground, " and ".join(map(view.name, one.players)), one.battle),
            one.result or (f"disputed. {one.dispute}" if one.dispute else one.status),
        )
        for one in view.matches.values()
    ]
    return columns([("Match", "Where", "Who", "Battle", "How it stands"), *rows]) if rows else []


def overview(view: CampaignView) -> list[str]:
    names = ", ".join(f"{one.number} {one.name}" for one in view.entrants.values())
    kinds = by_kind(list(view.sheets.values()))
    parts = [*(_alike(view, kind, cards) for kind, cards in kinds.items()), matches(view)]
    heading = [
        f"{view.title}: {names or 'nobody has joined yet'}",
        *([view.outcome.text] if view.outcome else []),
    ]
    return heading + [line for part in parts if part for line in ("", *part)]


def history(view: CampaignView, entries: Iterable[Entry]) -> list[str]:
    return [f"{view.sheets[str(one.sheet)].name}: {one.text} [{cause(one)}]" for one in entries]


def deeds(view: CampaignView) -> list[str]:
    lines = []
    for deed in view.deeds:
        whose = " (organiser)" * (deed.who == "organiser")
        lines.append(f"{deed.type}{whose}: {deed.label}. {deed.text}".rstrip())
        for field in deed.blanks:
            some = [str(value) for value, _ in field.choices[:20]]
            some += ["…"] * (len(field.choices) > 20)
            told = " (optional)" * field.is_optional + f": {', '.join(some)}" * bool(some)
            lines.append(f"    {field.name}=  {field.label}{told}")
    return lines
