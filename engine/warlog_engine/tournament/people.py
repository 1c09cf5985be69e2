"""When two names are one."""

import re
import unicodedata

INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
"""What comes along with pasted text. The joiners, which some scripts need, are not among them."""


def same(name: str) -> str:
    """Blind to case, spacing, and how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFKC", INVISIBLE.sub("", name)).casefold().split())
