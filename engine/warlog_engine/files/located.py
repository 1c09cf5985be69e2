"""A TOML file whose keys, texts and tables know their lines, which no TOML library tells."""

import re
import tomllib
from collections import Counter, deque
from typing import Any

from warlog_engine.files import typed
from warlog_engine.vocabulary import Json, Refused

_TOKEN = re.compile(
    r'"""(?:[^\\]|\\[\s\S])*?"{3,5}|'
    r"'''[\s\S]*?'{3,5}|"
    r'"(?:[^"\\]|\\.)*"|'
    r"'[^']*'|#.*|\n|[]\[{}=,]|[^]\[{}=,#\"'\n]+"
)


class Text(str):
    line = 0


class Table(dict[str, Any]):
    line = 0


def _text(text: str, line: int) -> Text:
    found = Text(text)
    found.line = line
    return found


def read(text: str, what: str, most: int) -> Json:
    """`what` is the kind of file, and `most` its limit in characters."""

    def unreadable(why: str) -> Refused:
        return Refused("unreadable", f"That is not a {what} that can be read: {why}.")

    if len(text) > most or len(text := typed.cleaned(text)) > most:
        raise unreadable(f"it has more than {most:,} characters")
    try:
        data = typed.toml(text)
        located: Json = _Scanner(typed.straightened(text), data).located(data, 1)
    except (RecursionError, ValueError) as error:
        hint = "Text goes in quotes, a title after #, and a { table } on one line"
        raise unreadable(f"it is not TOML ({str(error)[:200]}). {hint}") from error
    if not data:
        raise unreadable("it is empty")
    return located


class _Scanner:
    """Follows text that is known to be TOML, beside the data that it gave."""

    def __init__(self, text: str, data: Json) -> None:
        self._tokens, line = deque[tuple[str, int]](), 1
        for token in _TOKEN.findall(text):
            if token.strip() and token[0] != "#":
                self._tokens.append((token, line))
            line += token.count("\n")
        self._lines: dict[tuple[int, str | int], int] = {}
        """By a table's or a list's identity, and a key or an index."""
        self._begun = Counter[int]()
        """How many tables of each [[list]] have been met."""
        table = data
        while self._tokens:
            table = self._header(data) if self._takes("[") else self._pair(table)

    def located(self, value: Any, line: int) -> Any:
        if isinstance(value, list):
            lines = (self._lines[id(value), index] for index in range(len(value)))
            return list(map(self.located, value, lines))
        if not isinstance(value, dict):
            return _text(value, line) if isinstance(value, str) else value
        table = Table()
        table.line = line
        for name, one in value.items():
            key = _text(name, self._lines[id(value), name])
            table[key] = self.located(one, key.line)
        return table

    def _takes(self, sign: str) -> bool:
        return self._tokens[0][0] == sign and bool(self._tokens.popleft())

    def _follow(self, value: Any, end: str) -> Any:
        """Reads a key, which may have dots, and gives what it names."""
        text, line = "", self._tokens[0][1]
        while not self._takes(end):
            text += self._tokens.popleft()[0]
        path = tomllib.loads(f"{text}=0")
        while path:
            ((name, path),) = path.items()
            table = value[self._begun[id(value)] - 1] if isinstance(value, list) else value
            self._lines.setdefault((id(table), name), line)
            value = table[name]
        return value

    def _header(self, data: Json) -> Any:
        line, is_list = self._tokens[0][1], self._takes("[")
        found = self._follow(data, "]")
        if not (is_list and self._takes("]")):
            return found
        index = self._begun[id(found)]
        self._begun[id(found)] += 1
        self._lines[id(found), index] = line
        return found[index]

    def _pair(self, table: Json) -> Json:
        self._value(self._follow(table, "="))
        return table

    def _value(self, value: Any) -> None:
        opening, _ = self._tokens.popleft()
        if opening == "[":
            for index, one in enumerate(value):
                self._lines[id(value), index] = self._tokens[0][1]
                self._value(one)
                self._takes(",")
            self._takes("]")
        while opening == "{" and not self._takes("}"):
            self._pair(value)
            self._takes(",")
