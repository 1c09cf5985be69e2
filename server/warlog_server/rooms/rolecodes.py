"""The links of a tournament or campaign. Each gives a role, and the organiser can replace it."""

import hmac

from warlog_engine.hosting.roles import HOST_REFEREE, OFFICIALS, ORGANISER, Link
from warlog_engine.hosting.state import Host
from warlog_engine.vocabulary import Refused
from warlog_protocol import messages
from warlog_server.store.contract import Guest, LogInfo


class RoleCodes:
    def __init__(self, info: LogInfo, state: Host) -> None:
        self._info, self._state = info, state

    def _code(self, link: Link) -> str:
        """Derived rather than stored. It says whose it is, so that it need not be searched for."""
        purpose = f"link/{link}/{self._state.reissues.get(link, 0)}".encode()
        name = "organiser" if link == ORGANISER else link
        return f"{name}-{hmac.digest(self._info.secret, purpose, 'sha256')[:12].hex()}"

    def _opens(self, link: Link, code: str | None) -> bool:
        return hmac.compare_digest(self._code(link).encode(), (code or "").encode())

    def seat(self, guest: Guest | None, code: str | None) -> int | None:
        """By the code, or with none by who the guest is. None is a spectator."""
        if code is None or self._opens("sign_up", code):
            if code is None and guest is not None and guest.id == self._info.creator:
                return ORGANISER
            entrants = self._state.entrants.values() if guest else ()
            return next((one.number for one in entrants if guest and one.guest == guest.id), None)
        if self._opens("referee", code):
            return HOST_REFEREE
        name = code.partition("-")[0]
        seat = int(name) if name.isascii() and name.isdigit() else ORGANISER
        if self._opens(seat, code):
            return seat
        raise Refused(
            "bad_invitation",
            f"That link is not for this {self._state.summary.kind}, or a new one has replaced it.",
        )

    def may_sign_up(self, code: str | None) -> bool:
        return self._info.lobby or self._opens("sign_up", code)

    def admitted(self, seat: int | None, code: str | None) -> messages.Admitted:
        reply = messages.Admitted(self._info.id, "spectator", kind=self._state.summary.kind)
        reply.may_sign_up = self._state.takes_sign_ups and self.may_sign_up(code)
        if seat is not None:
            reply.role = OFFICIALS.get(seat, "entrant")
            reply.entrant = None if seat in OFFICIALS else seat
            reply.code = self._code("referee" if seat == HOST_REFEREE else seat)
        if seat == ORGANISER:
            entrants = [messages.SeatCode(one, self._code(one)) for one in self._state.entrants]
            reply.codes = messages.Codes(self._code("referee"), self._code("sign_up"), entrants)
        return reply
