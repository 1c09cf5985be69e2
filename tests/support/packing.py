"""The web client as one script and one style sheet. Fetched as a hundred files, it is most of
what a browser test costs."""

import subprocess
from functools import cache

from tests.support.processes import ROOT
from warlog_client.browser import site, sources

ESBUILD = ROOT / "node_modules/.bin/esbuild"


@cache
def _packed():
    command = [ESBUILD, "--bundle", "--format=esm", ROOT / "clients/warlog_client/web/main.js"]
    files = dict(sources.sources())
    files["main.js"] = subprocess.check_output(command, encoding="utf-8")
    files["styles/all.css"] = "".join(map(files.pop, sources.styles()))
    return files


def serve_packed(monkeypatch):
    """Only servers in this process are affected."""
    if ESBUILD.exists():
        files = _packed()
        monkeypatch.setattr(sources, "sources", lambda: files)
        monkeypatch.setattr(site, "page", site.page.__wrapped__)
