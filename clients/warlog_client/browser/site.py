"""The web client as a server gives it out."""

import gzip
import json
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256

from warlog_client.browser import sources
from warlog_protocol.site import StaticFile

_SCREEN = re.compile(r"/(armies|me|(battles|tournaments|campaigns)/[a-z2-7]{1,64})?")
_ASSET = re.compile(r"/web/([0-9a-f]+)/(.+)")
_CONTENT_TYPES = {
    "css": "text/css; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
}


def web_client(path: str) -> StaticFile | None:
    if _SCREEN.fullmatch(path):
        return _page()
    if (match := _ASSET.fullmatch(path)) and match[2] in _assets():
        # During an upgrade a page may name another node's version. It gets ours, but not to keep.
        return _asset(match[2], is_immutable=match[1] == _version())
    return None


@cache
def _assets() -> dict[str, str]:
    icon, style_sheet = sources.read("icon.svg"), sources.style_sheet()
    return sources.modules() | {"icon.svg": icon, "styles.css": style_sheet}


@cache
def _version() -> str:
    return sha256(repr(_assets()).encode()).hexdigest()[:12]


def _import_map() -> str:
    return json.dumps({"imports": {"web/": f"/web/{_version()}/"}})


@cache
def _page() -> StaticFile:
    folder = f"/web/{_version()}"
    head = [
        f'<link rel="icon" href="{folder}/icon.svg">',
        f'<link rel="stylesheet" href="{folder}/styles.css">',
        f'<script type="importmap">{_import_map()}</script>',
        # Named here, they load together and not one import after another.
        *(f'<link rel="modulepreload" href="{folder}/{path}">' for path in sources.modules()),
        f'<script type="module" src="{folder}/main.js"></script>',
    ]
    return _static("html", sources.page(head, []), is_immutable=False)


@cache
def _asset(path: str, *, is_immutable: bool) -> StaticFile:
    return _static(path.rpartition(".")[2], _assets()[path], is_immutable=is_immutable)


def _static(extension: str, text: str, *, is_immutable: bool) -> StaticFile:
    # An import map cannot be a file, so the policy names it by its hash.
    import_map = b64encode(sha256(_import_map().encode()).digest()).decode()
    headers = {
        "Content-Type": _CONTENT_TYPES[extension],
        "Cache-Control": "public, max-age=31536000, immutable" if is_immutable else "no-cache",
        "Content-Security-Policy": (
            f"script-src 'self' 'sha256-{import_map}'; style-src 'self'; img-src 'self'; "
            f"connect-src 'self'; frame-ancestors 'none'; {sources.BASE_POLICY}"
        ),
        "Referrer-Policy": "same-origin",
    }
    return StaticFile(headers, text.encode(), gzip.compress(text.encode()))
