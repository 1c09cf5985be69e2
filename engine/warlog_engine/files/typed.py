"""Undoing what editors, word processors and chats do to a file that people type."""

import io
import re
import tomllib
import unicodedata

import regex

from warlog_engine.vocabulary import Json

_MOST_DOTS = 120
_VARIANTS = regex.compile(
    r"[\p{Decomposition_Type=Wide}\p{Decomposition_Type=Small}\p{Zs}--\x20]", regex.V1
)
_TOKENS = re.compile(
    r'"""[\s\S]*?"""|'
    r"'''[\s\S]*?'''|"
    r'"(?:[^"\\\n]|\\.)*"?|'
    r"'[^'\n]*'?|#.*|"
    r"^[ \t]*\[\[?[\w .-]+\]|"
    '[\u201c\u201d\u201e][^\u201c\u201d\u201e"\n]*[\u201c\u201d]|'
    '\u2018[^\u2018"\n]*\u2019(?!\\w)',
    re.MULTILINE,
)


def normalised(text: str) -> str:
    """Full-width signs and odd spaces become the plain ones. Others, such as №, stay as typed."""
    return _VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def cleaned(text: str) -> str:
    """With plain line ends, and without the fence that a chat puts round it."""
    text = io.StringIO(normalised(text.lstrip("\ufeff")), newline=None).read()
    return re.sub("(?m)^```.*", "", text)


def straightened(text: str) -> str:
    """Curled quotes round a value are straightened, and a header's case is ignored."""

    def straighten(match: re.Match[str]) -> str:
        if match[0][0] in "\"'#":
            return match[0]
        return match[0].lower() if match[0][0] in " \t[" else f'"{match[0][1:-1]}"'

    return _TOKENS.sub(straighten, re.sub("[\u201c\u201d]{3}", '"""', text))


def toml(text: str) -> Json:
    text = straightened(text)
    bare = _TOKENS.sub(lambda match: "" if match[0][0] in "\"'#" else match[0], text)
    # Older versions of tomllib take memory by the square of a key's parts.
    if any(line.count(".") > _MOST_DOTS for line in bare.split("\n")):
        raise ValueError(f"a line has more than {_MOST_DOTS} dots outside quotes")
    # Python will read such a number, and then refuse to write it.
    if re.search(r"\b0[xob]\w{100}", bare):
        raise ValueError("a number has more than 100 digits")
    return tomllib.loads(text)
