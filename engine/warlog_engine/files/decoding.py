"""The text of a file that someone typed, in whichever encoding they saved it."""

import logging

from warlog_engine.text import garbling
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refused

MAX_BYTES = 200_000


def decode(data: bytes, name: str) -> str:
    from bs4 import UnicodeDammit  # slow to import, and seldom needed

    if len(data) > MAX_BYTES:
        raise Refused("too_large", f"{name} is larger than the limit of {MAX_BYTES:,} bytes.")
    # It would warn of bytes that are not text, which is said better below.
    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
    # Latin-1 reads any bytes, so no library that happens to be installed is asked to guess.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    if (text := decoded.unicode_markup) is None or "\0" in text:
        raise Refused("unreadable", f"{name} is not text. Save a spreadsheet as CSV.")
    is_unicode = str(decoded.original_encoding).startswith("utf")
    is_sound = is_unicode and not decoded.contains_replacement_characters
    if found := garbling.garbled(text, is_western=not is_unicode):
        line, word = found
        cause = (
            "was garbled by a wrong encoding before it was saved. Type it again"
            if is_sound
            else "seems garbled, because of the file's encoding"
        )
        why = f"{name}, line {line}: {quoted(word)} {cause}. {garbling.ADVICE}."
        raise Refused("unreadable", why)
    return text
