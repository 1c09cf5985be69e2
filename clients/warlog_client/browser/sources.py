"""The web client's files, and the page that every use of them starts from."""

import json
import re
from pathlib import Path
from string import Template

WEB = Path(__file__).parents[1] / "web"
BASE_POLICY = (
    "default-src 'none'; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'; trusted-types lit-html service-worker"
)
SERVICE_WORKER = "service-worker.js"
_IMPORT = re.compile(r'^(?:import|export|}) (?:.* )?"web/(.+)";$', re.MULTILINE)


def read(path: str) -> str:
    return (WEB / path).read_text("utf-8")


def _read_all(suffix: str) -> dict[str, str]:
    """By path within `web/`. Hidden files, such as an editor's, are left out."""
    paths = (file.relative_to(WEB).as_posix() for file in WEB.rglob(f"[!.]*{suffix}"))
    return {path: read(path) for path in sorted(paths)}


def modules() -> dict[str, str]:
    """They import one another as `web/PATH`, and the page's import map says where that is."""
    return {path: text for path, text in _read_all(".js").items() if path != SERVICE_WORKER}


def needed_by(entry: str) -> dict[str, str]:
    """That module, and all that it imports, however indirectly."""
    found, wanted = {}, [entry]
    while wanted:
        if (path := wanted.pop()) not in found:
            found[path] = read(path)
            wanted += _IMPORT.findall(found[path])
    return found


def style_sheet() -> str:
    return "".join(_read_all(".css").values())


def data_block(name: str, json_text: str) -> str:
    """JSON for a script to read. With no `<` left in it, nothing in it can end the element."""
    escaped = json_text.replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{escaped}</script>'


def page(head: list[str], body: list[str]) -> str:
    vectors = data_block("vectors", json.dumps(json.loads(read("proof/dice-vectors.json"))))
    template = Template(read("page.html"))
    return template.substitute(head="\n".join(head), body="\n".join([vectors, *body]))
