"""What is typed in the chat box: words for the log, or after a slash, a command."""

import re

from warlog_engine.terms import Offer
from warlog_engine.view import REFEREE, SIDE_NAMES
from warlog_engine.vocabulary import Json, Refused

AUDIT = "/audit "

_FOR_PLAYERS = (
    "/draw, /accept, /decline, /pause, /resume, /dispute roll N why, /bots, /cancel, "
    "/mute, /block, /report why"
)
_FOR_REFEREES = (
    "/rule stands why, /rule adjusted R1 -1 why, /rule awarded red why, /pause why, /resume why, "
    "/hide R1 why, /reveal R1 why, /move R1 8 12 why, /bots, /cancel"
)
_PLAIN: dict[str, Json] = {
    "/draw": {"type": "offer", "what": "draw"},
    "/pause": {"type": "offer", "what": "pause"},
    "/decline": {"type": "decline"},
    "/resume": {"type": "resume"},
}
_WINNERS: dict[str, int | str] = {name.lower(): side for side, name in enumerate(SIDE_NAMES)}
_WINNERS |= {"draw": "draw", "nobody": "nobody"}
_WHY = "[ :,]+(.+)"


def hint(seat: int | None) -> str:
    return _FOR_REFEREES if seat == REFEREE else _FOR_PLAYERS


def _matching(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text.strip(), re.IGNORECASE)


def roll_to_audit(text: str) -> int | None:
    """0 for the whole audit."""
    if not text.strip().lower().startswith(AUDIT.strip()):
        return None
    if _matching(AUDIT.strip(), text):
        return 0
    if found := _matching(r"/audit +(?:roll +)?([1-9]\d{0,8})", text):
        return int(found[1])
    raise Refused(
        "incomplete",
        "Give a roll's number from the story, as in /audit 12, or none for the whole audit.",
    )


def command(text: str, seat: int | None, offer: Offer | None = None) -> Json:
    is_referee = seat == REFEREE
    if not text.strip().startswith("/"):
        return {"type": "narrate" if is_referee else "chat", "text": text}
    if found := _matching(r"/bots(?: +(\S+))?", text):
        return {"type": "seat_bot", "bot": found[1] or "sensible"}
    if _matching("/cancel", text):
        return {"type": "cancel"}
    if typed := _referees(text) if is_referee else _players(text, offer):
        return typed
    raise Refused("unknown_command", f"Try {hint(seat)}.")


def _players(text: str, offer: Offer | None) -> Json | None:
    if offer is not None and _matching(f"/(accept|{offer.what})", text):
        return {"type": "accept", "what": offer.what}
    if _matching("/accept", text):
        raise Refused("no_offer", "There is no offer to accept.")
    if found := _matching(rf"/dispute +(roll|record) +(\d{{1,9}}){_WHY}", text):
        return {"type": "dispute", found[1].lower(): int(found[2]), "reason": found[3]}
    return _PLAIN.get(text.strip().lower())


def _referees(text: str) -> Json | None:
    if found := _matching(f"/(pause|resume){_WHY}", text):
        return {"type": "hold", "on": found[1].lower() == "pause", "reason": found[2]}
    if found := _matching(rf"/(?a:(hide|reveal)) +(\w+){_WHY}", text):
        return {"type": f"{found[1].lower()}_unit", "unit": found[2].upper(), "reason": found[3]}
    if found := _matching(rf"/move +(\w+) +\(?(\d{{1,3}})[ ,]+(\d{{1,3}})\)?{_WHY}", text):
        move = {"unit": found[1].upper(), "to": [int(found[2]), int(found[3])], "reason": found[4]}
        return {"type": "adjust_unit", **move}
    if found := _matching(f"/rule +stands{_WHY}", text):
        return {"type": "rule", "verdict": "stands", "reason": found[1]}
    if found := _matching(rf"/rule +adjusted +(\S+) +([-+]\d{{1,3}}){_WHY}", text):
        change = {"piece": found[1].upper(), "health": int(found[2]), "reason": found[3]}
        return {"type": "rule", "verdict": "adjusted", **change}
    if found := _matching(f"/rule +awarded +(?a:({'|'.join(_WINNERS)})){_WHY}", text):
        award = {"winner": _WINNERS[found[1].lower()], "reason": found[2]}
        return {"type": "rule", "verdict": "awarded", **award}
    return None
