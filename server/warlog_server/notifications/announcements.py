"""What a webhook is told: which events, and one body that Discord, Slack and programs all read."""

from html import escape
from typing import Literal

from msgspec import Struct, json

from warlog_engine.registry import rulesets
from warlog_engine.table.model import CANCELLED
from warlog_engine.text.strings import printable
from warlog_engine.tournament.events import RoundBegan
from warlog_engine.view import Summary
from warlog_engine.vocabulary import DiceFixed
from warlog_replay.folding import Step
from warlog_server.store.contract import StoredListing

_MOST_QUOTED = 170
"""Three such texts, with every character escaped, fit the 3,000 of a block of Slack's."""
_SUPPRESS_EMBEDS = 1 << 2


class Announcement(Struct, frozen=True, array_like=True):
    """It has no typed text, so whatever is removed while it waits is never sent."""

    log: str
    event: Literal["opened", "started", "round", "ended"]
    time: int
    round: int = 0

    @property
    def id(self) -> str:
        return f"msg_{self.log}_{self.event}_{self.round}_{self.time}"


def is_announced(stored: StoredListing) -> bool:
    """Of what is behind in the lobby, only games between people."""
    summary, terms = stored.summary, stored.summary.terms
    if stored.place == "none" or terms.guide or terms.practice:
        return False
    is_between_people = summary.status != "open" and not any(seat.bot for seat in summary.seats)
    return stored.place == "front" or is_between_people


def seeks_players(stored: StoredListing) -> bool:
    """A rematch of a battle that was open to anyone has no free seat."""
    summary = stored.summary
    has_room = summary.kind != "battle" or any(seat.free for seat in summary.seats)
    return stored.info.lobby and summary.status == "open" and has_room


def of(stored: StoredListing, step: Step | None, now: int) -> list[Announcement]:
    log, summary = stored.info.id, stored.summary
    if step is None:
        return [Announcement(log, "opened", now)] if seeks_players(stored) else []
    if summary.outcome is not None:
        return [] if summary.outcome.reason == CANCELLED else [Announcement(log, "ended", now)]
    if summary.kind == "battle":
        is_start = any(type(event) is DiceFixed for event in step.public)
        return [Announcement(log, "started", now)] if is_start else []
    rounds = (event.round for event in step.public if type(event) is RoundBegan)
    return [Announcement(log, "round", now, round) for round in rounds]


def _as_code(text: str) -> str:
    """Neither service formats code. The invisible space stops those that ping even inside it."""
    text = printable(text).replace("`", "'").replace("@", "@\u200b").strip()
    return f"`{text[:_MOST_QUOTED]}{'…' * (len(text) > _MOST_QUOTED)}`"


def _players(summary: Summary) -> str:
    sides: dict[int, list[str]] = {}
    for seat in summary.seats:
        sides.setdefault(seat.side, []).append(seat.name or "anyone")
    return " v ".join(" and ".join(names) for names in sides.values())


def _sentence(told: Announcement, summary: Summary) -> str:
    game = ruleset.name if (ruleset := rulesets().get(summary.ruleset)) else summary.ruleset
    what = f"the {game} {summary.kind} {_as_code(summary.title)}"
    if summary.kind == "battle":
        what += f", {_as_code(_players(summary))}"
    match told.event:
        case "opened":
            return f"Anyone may join {what}"
        case "started":
            return f"Play has begun in {what}"
        case "round":
            return f"Round {told.round} has begun in {what}"
    return f"Play is over in {what}: {_as_code(summary.outcome.text if summary.outcome else '')}"


def body(told: Announcement, summary: Summary, address: str | None) -> bytes:
    """Each service passes over the other's fields."""
    sentence = _sentence(told, summary)
    url = address and f"{address}/{summary.kind}s/{told.log}"
    link = f"\n<{url}>" if url else ""
    for_slack = escape(sentence, quote=False) + link
    block = {"type": "mrkdwn", "text": for_slack, "verbatim": True}
    return json.encode(
        {
            "content": sentence + link,
            "allowed_mentions": {"parse": []},
            "flags": _SUPPRESS_EMBEDS,
            "text": for_slack,
            "blocks": [{"type": "section", "text": block}],
            "unfurl_links": False,
            "unfurl_media": False,
            "warlog": {
                "event": f"{summary.kind}.{told.event}",
                "time": told.time,
                "log": told.log,
                "url": url,
                "ruleset": summary.ruleset,
                "round": told.round or None,
                "title": summary.title,
                "seats": [{"side": seat.side, "name": seat.name} for seat in summary.seats],
                "outcome": summary.outcome if told.event == "ended" else None,
            },
        }
    )
