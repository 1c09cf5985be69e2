"""One page that holds a log, its replay and its audit, and needs no server."""

import json
from base64 import b64encode
from hashlib import sha256

import msgspec

from warlog_client.browser import sources
from warlog_engine.view import OMNISCIENT, Viewer
from warlog_engine.vocabulary import Json
from warlog_replay import logfile, rebuild
from warlog_replay.audit import audit
from warlog_replay.logfile import LogFile
from warlog_replay.records import BadRecord

_OTHER_SCREENS = ("army/", "campaign/", "hosted/", "lobby/", "tournament/")


def standalone_page(log: LogFile, start: int | None = None) -> bytes:
    """Raises BadRecord if the log's chain is broken. Forged dice are for the page to point out."""
    if log.damage is not None or log.signature is None:
        raise log.damage or BadRecord(len(log.entries), "the file has no signature")
    found = audit(log)
    archive = {
        "file": logfile.unload(log.entries, log.signature),
        "start": start,
        "audit": {"rolls": found.rolls, "secret_rolls": found.secret_rolls, "luck": found.luck},
        **_presentations(log, is_ended=log.signature.final),
    }
    return _page(msgspec.json.encode(archive).decode()).encode()


def _presentations(log: LogFile, *, is_ended: bool) -> Json:
    """Each viewer's first view, and of each record one presentation, or one for each viewer."""
    steps = rebuild.steps(log.entries)
    journal, _ = next(steps)
    viewers: list[Viewer] = [None]
    if is_ended:
        viewers += [OMNISCIENT, *range(len(journal.summary.seats))]
    # Encoded at once, since a view may share lists with the state that later records change.
    views = [_frozen(journal.view(viewer)) for viewer in viewers]
    presentations = []
    with rebuild.presenting(journal):
        for _, step in steps:
            shown = [journal.present(step, v) for v in (viewers if step.entry.parts else [None])]
            presentations.append(
                [_frozen({"patch": one.patch, "story": one.story}) for one in shown]
            )
    return {"views": views, "presentations": presentations}


def _frozen(value: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(value))


def _data_url(content_type: str, text: str) -> str:
    return f"data:{content_type};base64,{b64encode(text.encode()).decode()}"


def _page(archive: str) -> str:
    # A file has one nonce for good. Being a hash of the log, it cannot be written into that log.
    nonce = sha256(archive.encode()).hexdigest()
    policy = f"script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:"
    imports = {
        f"web/{path}": _data_url("text/javascript;charset=utf-8", text)
        for path, text in sources.modules().items()
        if not path.startswith(_OTHER_SCREENS)
    }
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{policy}; {sources.BASE_POLICY}">',
        f'<link rel="icon" href="{_data_url("image/svg+xml", sources.read("icon.svg"))}">',
        f'<style nonce="{nonce}">{sources.style_sheet()}</style>',
        f'<script type="importmap" nonce="{nonce}">{json.dumps({"imports": imports})}</script>',
        f'<script type="module" nonce="{nonce}">import "web/exported.js";</script>',
    ]
    return sources.page(head, [sources.data_block("archive", archive)])
