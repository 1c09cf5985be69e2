"""The web client's files, and the page that every use of them starts from."""

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Template

CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
IMPORT = re.compile(r'(?<= from ")\.\.?/[^"]+(?=";$)', re.MULTILINE)
"""The path in a static import, as the formatter writes one."""


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=str):
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif not entry.name.startswith("."):
            yield prefix + entry.name, entry.read_text("utf-8")


@cache
def sources() -> dict[str, str]:
    """By path within `web/`."""
    return dict(_walk(files("warlog_client") / "web", ""))


def styles() -> list[str]:
    return [path for path in sources() if path.endswith(".css")]


def resolved(module: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(module), relative))


def modules(entry: str) -> list[str]:
    """A module, and all that it needs."""
    found = [entry]
    for module in found:
        needed = (resolved(module, path) for path in IMPORT.findall(sources()[module]))
        found += [path for path in dict.fromkeys(needed) if path not in found]
    return found


def data_block(name: str, json_text: str) -> str:
    """JSON for a script to read. With no `<` left in it, nothing in it can end the element."""
    escaped = json_text.replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{escaped}</script>'


def page(head: list[str], body: list[str]) -> str:
    vectors = data_block("vectors", json.dumps(json.loads(sources()["proof/dice-vectors.json"])))
    template = Template(sources()["page.html"])
    return template.substitute(head="\n".join(head), body="\n".join([vectors, *body]))
