"""Who may sit in a battle, and who may look at it."""

import hmac

from warlog_engine.chance.dice import u32
from warlog_engine.table.model import Sit
from warlog_engine.view import OMNISCIENT, REFEREE, Summary, Viewer
from warlog_engine.vocabulary import Refused
from warlog_protocol import messages
from warlog_server.refusals import unknown_log
from warlog_server.rooms.frames import SEAT_MOVED
from warlog_server.store.contract import Guest, LogInfo, StoredListing

NOT_SEATED = ("not_seated", "You have no seat in this battle: spectators only watch.")


def _code(info: LogInfo, seat: int | None) -> str:
    """Derived rather than stored. Only those already admitted ever learn the secret."""
    purpose = b"watch" if seat is None else b"invitation" + u32(seat)
    return hmac.digest(info.secret, purpose, "sha256")[:12].hex()


def _opens(info: LogInfo, seat: int | None, code: str | None) -> bool:
    return code is not None and hmac.compare_digest(_code(info, seat).encode(), code.encode())


def may_read(info: LogInfo, summary: Summary, guest: Guest | None, code: str | None) -> bool:
    if info.visibility != "private" or (guest and guest.id in StoredListing(info, summary).guests):
        return True
    return any(_opens(info, seat, code) for seat in (None, *range(len(summary.seats))))


def admit(info: LogInfo, summary: Summary, guest: Guest | None, code: str | None) -> None:
    """To a stranger, a private battle is just like one that does not exist."""
    if not may_read(info, summary, guest, code):
        raise unknown_log(info.id)


def seat_of(summary: Summary, guest: Guest | None) -> int | None:
    if guest is not None:
        for number, seat in enumerate(summary.seats):
            if seat.guest == guest.id:
                return number
    return None


def is_own_referee(info: LogInfo, summary: Summary, guest: Guest | None) -> bool:
    is_alone = summary.terms.referee and not summary.terms.host
    return bool(is_alone and guest and guest.id == info.creator)


def viewer(
    info: LogInfo, summary: Summary, guest: Guest | None, request: messages.Follow
) -> Viewer:
    wanted = request.viewer
    own = REFEREE if is_own_referee(info, summary, guest) else seat_of(summary, guest)
    if wanted == "spectator":
        return None
    if wanted is None or wanted == own or (wanted == "all" and own == REFEREE):
        return own
    if isinstance(wanted, int) and wanted >= len(summary.seats):
        raise Refused("unknown_seat", f"There is no seat {wanted}.")
    if summary.outcome is None:
        if summary.terms.host and request.after is not None:
            raise Refused(*SEAT_MOVED)
        raise Refused("not_ended", "What another seat sees stays secret until the battle ends.")
    return wanted if isinstance(wanted, int) else OMNISCIENT


def player(info: LogInfo, summary: Summary, guest: Guest | None) -> int:
    seat = seat_of(summary, guest)
    if seat is None:
        admit(info, summary, guest, None)
        raise Refused(*NOT_SEATED)
    return seat


def invited(info: LogInfo, summary: Summary, code: str | None) -> int | None:
    return next((seat for seat in range(len(summary.seats)) if _opens(info, seat, code)), None)


def seat_to_take(info: LogInfo, summary: Summary, guest: Guest | None, code: str | None) -> int:
    admit(info, summary, guest, code)
    if code is not None:
        if (seat := invited(info, summary, code)) is not None:
            return seat
        if _opens(info, None, code):
            raise Refused("bad_invitation", "That invitation is to watch, not to play.")
        raise Refused("bad_invitation", "That invitation is not for this battle.")
    free = [number for number, seat in enumerate(summary.seats) if seat.free]
    if not free:
        raise Refused("seat_taken", "Every seat is taken; you can still watch.")
    if not info.lobby:
        raise Refused("invitation_required", "A seat in this battle needs an invitation.")
    return free[0]


def vacancy(info: LogInfo, summary: Summary, guest: Guest | None, code: str | None) -> int | None:
    if summary.status != "open" or seat_of(summary, guest) is not None:
        return None
    try:
        seat = seat_to_take(info, summary, guest, code)
    except Refused:
        return None
    return seat if summary.seats[seat].free else None


def watch_code(info: LogInfo) -> str | None:
    return _code(info, None) if info.visibility == "private" else None


def sit_command(guest: Guest) -> Sit:
    return Sit(guest=guest.id, name=guest.name)


def joined(info: LogInfo, summary: Summary, guest: Guest) -> messages.Joined:
    invitations = [
        messages.SeatCode(number, _code(info, number))
        for number, other in enumerate(summary.seats)
        if other.free and summary.outcome is None
    ]
    return messages.Joined(info.id, seat_of(summary, guest), invitations, watch_code(info))
