"""Tournaments and campaigns are run from forms, so their sentences name no field of a command."""

import ast
import re
from pathlib import Path

import warlog_engine

ENGINE = Path(warlog_engine.__file__).parent
FOLDERS = ("hosting", "tournament", "campaign", "damn/campaign", "penance/campaign")
JARGON = re.compile(r"`\w|\w`|[a-z]_[a-z]|\bentropy\b|dice are fixed")


def sentences(file):
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
    return [one.value for one in texts if isinstance(one.value, str) and " " in one.value]


def test_no_refusal_label_or_line_speaks_as_a_programmer_would():
    files = [file for folder in FOLDERS for file in (ENGINE / folder).rglob("*.py")]
    said = [text for file in files for text in sentences(file)]
    assert "Say which entrant." in said
    assert [text for text in said if JARGON.search(text)] == []
