"""A campaign's sheets and history, for a spreadsheet or a printer."""

from html import escape

from warlog_engine.campaign.view import CampaignView, Card, Entry
from warlog_engine.text.spreadsheets import as_csv
from warlog_engine.vocabulary import Json

_OF_A_SHEET = ("sheet", "kind", "name", "owner")
_OF_AN_ENTRY = ("record", *_OF_A_SHEET, "change", "by", "reason", "battle", "battle_record")
_STYLE = """
body { font: 11pt/1.35 system-ui, sans-serif; margin: 2em; color: #000; background: #fff; }
table { border-collapse: collapse; margin: 0 0 1.2em; }
caption { text-align: left; font-weight: bold; text-transform: capitalize; }
th, td { border: 1px solid #777; padding: 0.2em 0.5em; text-align: left; vertical-align: top; }
tr { break-inside: avoid; }
.gone { color: #555; font-style: italic; }
@page { size: landscape; }
@media print { body { margin: 0; font-size: 9pt; } section + section { break-before: page; } }
"""


def cause(entry: Entry) -> str:
    if entry.battle:
        return f"battle {entry.battle}, record {entry.battle_record}"
    return ": ".join(filter(None, (entry.by, entry.reason))) + f" (record {entry.record})"


def _about(view: CampaignView, card: Card) -> Json:
    return dict(
        zip(_OF_A_SHEET, (card.id, card.kind, card.name, view.name(card.owner)), strict=True)
    )


def sheets_csv(view: CampaignView) -> bytes:
    cards = sorted(view.sheets.values(), key=lambda card: (card.kind, card.owner, card.id))
    rows = [_about(view, card) | dict(card.cells) for card in cards]
    header = list(dict.fromkeys([*_OF_A_SHEET, *(label for row in rows for label in row)]))
    return as_csv(header, [[row.get(label, "") for label in header] for row in rows])


def history_csv(view: CampaignView) -> bytes:
    rows = [
        (
            *(one.record, *_about(view, view.sheets[str(one.sheet)]).values(), one.text),
            *(one.by, one.reason, one.battle, one.battle_record or ""),
        )
        for one in view.history.values()
    ]
    return as_csv(_OF_AN_ENTRY, rows)


def by_kind(cards: list[Card]) -> dict[str, list[Card]]:
    kinds: dict[str, list[Card]] = {}
    for card in cards:
        kinds.setdefault(card.kind, []).append(card)
    return kinds


def _row(tag: str, values: list[object], attributes: str = "") -> str:
    return f"<tr{attributes}>{''.join(f'<{tag}>{escape(str(one))}</{tag}>' for one in values)}</tr>"


def _table(caption: str, heads: list[object], rows: list[str]) -> str:
    head = f"<caption>{escape(caption)}</caption><thead>{_row('th', heads)}</thead>"
    return f"<table>{head}<tbody>{''.join(rows)}</tbody></table>"


def _section(view: CampaignView, owner: int) -> str:
    cards = [card for card in view.sheets.values() if card.owner == owner]
    parts = [f"<h2>{escape(view.name(owner) or 'The campaign')}</h2>"]
    for kind, alike in by_kind(cards).items():
        rows = [
            _row("td", [card.name, *dict(card.cells).values()], ' class="gone"' * card.is_gone)
            for card in alike
        ]
        parts.append(_table(kind, ["Name", *dict(alike[0].cells)], rows))
    names = {card.id: card.name for card in cards}
    entries = [one for one in view.history.values() if one.sheet in names]
    if rows := [_row("td", [names[one.sheet], one.text, cause(one)]) for one in entries]:
        parts.append(_table("history", ["Sheet", "Change", "Cause"], rows))
    return f"<section>{''.join(parts)}</section>" if cards else ""


def page(view: CampaignView) -> bytes:
    """A page of its own for each entrant, with no script."""
    title = escape(view.title)
    outcome = f"<p>{escape(view.outcome.text)}</p>" if view.outcome else ""
    sections = "\n".join(_section(view, owner) for owner in (*map(int, view.entrants), 0))
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        f"<style>{_STYLE}</style>\n<h1>{title}</h1>{outcome}\n{sections}\n</html>\n"
    ).encode()


EXPORTS = {"sheets.csv": sheets_csv, "history.csv": history_csv, "sheets.html": page}
