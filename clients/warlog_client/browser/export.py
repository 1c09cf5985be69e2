"""One page that holds a log, its replay and its audit, and needs no server."""

import json
from base64 import b64encode
from hashlib import sha256

from warlog_client.browser import sources
from warlog_replay.logfile import LogFile
from warlog_replay.pagedata import page_data


def standalone_page(log: LogFile, start: int | None = None) -> bytes:
    archive = page_data(log, start)
    # A file has one nonce for good. Being a hash of the log, it cannot be written into that log.
    return _page(archive.decode(), sha256(archive).hexdigest()).encode()


def blank_page() -> bytes:
    """For a browser to fill in (web/battle/audit/evidence.js)."""
    return _page("{{archive}}", "{{nonce}}").encode()


def _data_url(content_type: str, text: str) -> str:
    return f"data:{content_type};base64,{b64encode(text.encode()).decode()}"


def _page(archive: str, nonce: str) -> str:
    policy = f"script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:"
    imports = {
        f"web/{path}": _data_url("text/javascript;charset=utf-8", text)
        for path, text in sources.needed_by("exported.js").items()
    }
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{policy}; {sources.BASE_POLICY}">',
        f'<link rel="icon" href="{_data_url("image/svg+xml", sources.read("icon.svg"))}">',
        f'<style nonce="{nonce}">{sources.style_sheet()}</style>',
        f'<script type="importmap" nonce="{nonce}">{json.dumps({"imports": imports})}</script>',
        f'<script type="module" nonce="{nonce}">import "web/exported.js";</script>',
    ]
    return sources.page(head, [sources.data_block("archive", archive)])
