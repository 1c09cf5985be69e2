"""Plain HTTP on the websocket's port: health, downloads and the schema."""

import re
from http import HTTPStatus

import msgspec
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from warlog_client.codec import json_schema
from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_server.refusals import Refuse, accepted
from warlog_server.rooms import Rooms
from warlog_server.store.contract import Store, StoreError

_BATTLE = re.compile(r"/battles/([a-z2-7]{1,64})(\.warlog)?")
_HOME = "This is a warlog server. To play: warlog play --server ws://HOST:PORT\n"
_HOW_TO_JOIN = """This link leads to a warlog battle. Give the whole link, in quotes, to one of:

    warlog play 'LINK'
    warlog watch 'LINK'
"""


class Pages:
    def __init__(self, store: Store, rooms: Rooms, origins: tuple[str, ...]) -> None:
        self._store, self._rooms, self._origins = store, rooms, origins

    async def respond(self, request: Request) -> Response | None:
        """None lets a websocket handshake go ahead."""
        if "Upgrade" in request.headers and "Sec-WebSocket-Key" in request.headers:
            if self._is_foreign(request.headers):
                return _text(HTTPStatus.FORBIDDEN, "Pages from that origin may not connect.\n")
            return None
        try:
            return await self._get(request.path.partition("?")[0])
        except StoreError:
            return _text(HTTPStatus.SERVICE_UNAVAILABLE, "The store is failing.\n")
        except Refuse as refusal:
            missing = refusal.code == "unknown_log"
            status = HTTPStatus.NOT_FOUND if missing else HTTPStatus.INTERNAL_SERVER_ERROR
            return _text(status, refusal.message + "\n")

    def _is_foreign(self, headers: Headers) -> bool:
        own = [
            f"{scheme}://{host}" for host in headers.get_all("Host") for scheme in ("http", "https")
        ]
        allowed = [origin.lower().rstrip("/") for origin in (*own, *self._origins)]
        return any(origin.lower() not in allowed for origin in headers.get_all("Origin"))

    async def _get(self, path: str) -> Response:
        if path == "/":
            return _text(HTTPStatus.OK, _HOME)
        if path == "/healthz":
            await self._store.check()
            return _text(HTTPStatus.OK, "ok\n")
        if path == "/schema.json":
            deciders = {name: accepted(find_decider(BATTLE, name)) for name in rulesets()}
            body = msgspec.json.encode(json_schema(deciders))
            return _response(HTTPStatus.OK, "application/json", body)
        if match := _BATTLE.fullmatch(path):
            room = await self._rooms.find(match[1])
            if not match[2]:
                return _text(HTTPStatus.OK, _HOW_TO_JOIN)
            response = _response(HTTPStatus.OK, "application/octet-stream", await room.download())
            response.headers["Content-Disposition"] = f'attachment; filename="{match[1]}.warlog"'
            return response
        return _text(HTTPStatus.NOT_FOUND, "There is no such page.\n")


def _text(status: HTTPStatus, text: str) -> Response:
    return _response(status, "text/plain; charset=utf-8", text.encode())


def _response(status: HTTPStatus, content_type: str, body: bytes) -> Response:
    headers = Headers(
        {
            "Connection": "close",
            "Content-Length": str(len(body)),
            "Content-Type": content_type,
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
        }
    )
    return Response(status.value, status.phrase, headers, body)
