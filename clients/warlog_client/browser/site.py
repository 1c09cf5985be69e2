"""The web client as a server gives it out."""

import gzip
import re
from functools import cache
from hashlib import sha256
from posixpath import splitext

from warlog_client.browser import sources
from warlog_protocol.site import StaticFile

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types lit-html"
)
_SCREEN = re.compile(r"/(armies|me|(battles|tournaments|campaigns)/[a-z2-7]{1,64})?")
_PATH = re.compile(r"/web/([0-9a-f]+)/(.+)")


@cache
def _edition() -> str:
    return sha256(repr(sources.sources()).encode()).hexdigest()[:12]


@cache
def _file(content_type: str, text: str, *, is_lasting: bool) -> StaticFile:
    headers = {
        "Content-Type": content_type,
        "Cache-Control": "public, max-age=31536000, immutable" if is_lasting else "no-cache",
        "Content-Security-Policy": POLICY,
        "Referrer-Policy": "same-origin",
    }
    return StaticFile(headers, text.encode(), gzip.compress(text.encode()))


@cache
def page() -> StaticFile:
    folder = f"/web/{_edition()}"
    head = [
        f'<link rel="icon" href="{folder}/icon.svg">',
        *(f'<link rel="stylesheet" href="{folder}/{path}">' for path in sources.styles()),
        # Named here, they load together and not one import after another.
        *(f'<link rel="modulepreload" href="{folder}/{m}">' for m in sources.modules("main.js")),
        f'<script type="module" src="{folder}/main.js"></script>',
    ]
    return _file("text/html; charset=utf-8", sources.page(head, []), is_lasting=False)


def web_client(path: str) -> StaticFile | None:
    """During an upgrade a page may name another node's edition. It gets ours, but not to keep."""
    if _SCREEN.fullmatch(path):
        return page()
    if (match := _PATH.fullmatch(path)) is None:
        return None
    text, kind = sources.sources().get(match[2]), sources.CONTENT_TYPES.get(splitext(path)[1])
    return _file(kind, text, is_lasting=match[1] == _edition()) if text and kind else None
