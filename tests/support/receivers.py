"""Stand-ins, on loopback, for a webhook's receiver, a push service and a subscribed browser."""

import asyncio
import json
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from warlog_protocol.notifications import PushKeys, PushSubscription


@dataclass
class Post:
    path: str
    headers: object
    body: bytes


class Receiver:
    origin = ""

    def __init__(self):
        self.posts = asyncio.Queue()
        self.answers = []
        """The status and headers of its next answers. After those it accepts everything."""

    async def next(self):
        return await asyncio.wait_for(self.posts.get(), 60)

    async def _receive(self, request):
        status, headers = self.answers.pop(0) if self.answers else (201, {})
        self.posts.put_nowait(Post(request.path, request.headers, await request.read()))
        return web.Response(status=status, headers=headers)


@asynccontextmanager
async def receiver():
    one = Receiver()
    await (runner := web.ServerRunner(web.Server(one._receive))).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    one.origin = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield one
    finally:
        await runner.cleanup()


def unpadded(text):
    return urlsafe_b64decode(text + "==")


class Subscriber:
    def __init__(self, service, path="/device"):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        keys = (urlsafe_b64encode(one).decode().rstrip("=") for one in (self._point, self._auth))
        self.subscription = PushSubscription(service.origin + path, PushKeys(*keys))

    def read(self, post):
        """By RFC 8291, and with none of the sender's libraries."""
        salt, theirs, sealed = post.body[:16], post.body[21:86], post.body[86:]
        sender = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), theirs)
        context = b"WebPush: info\0" + self._point + theirs
        secret = HKDF(SHA256(), 32, self._auth, context).derive(
            self._key.exchange(ec.ECDH(), sender)
        )
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")[:-1])
