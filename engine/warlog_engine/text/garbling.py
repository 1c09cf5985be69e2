"""Noticing text that was read in an encoding other than its own."""

import re

ADVICE = 'Save it as UTF-8, which a spreadsheet calls "CSV UTF-8"'

_TRAIL = "[\x80-\x9f¡-ª¬-º¼-¿ƒ†‡\u02c6‰\u201a„™œŒŸ€\u02dc\u2039\u203a]"
_SPOILT = re.compile(f"\ufffd|[ÂÃÄÅÎÏÐÑØÙ]{_TRAIL}|Ã[\u2013—“\u2018…š][a-z]|â€|[à-ï]{_TRAIL}{{2}}")
"""A character that was lost, or UTF-8 that was read as Western European text."""
_REPLACED = re.compile(r"\?(?=[a-zß-öø-ÿ])(?![\w.-]*=)|\?\? \?\?")
"""Letters that were saved as question marks, for want of a byte. A web address has an `=`."""

_WESTERN = r"""
    [àáäåéíóôöúüßž]
  # Anywhere else, these stand for letters of the Central European, Turkish and Baltic code pages.
  | (?<![aeiouáéí])[æèòø](?![aeiouáéí]) | (?<=[iu])è(?=[glmrstv]) | (?<=u)è\b | øe\b | [ìù]\b
  | (?<=[aeiou])[ëš] | (?<=[aou])[îï] | â(?=[cmnt]) | ê(?=[amnqrv]|[st]e?s?\b) | û(?=[lt]) | œ(?=u)
  | ã(?=[eo]) | õ(?=e) | [çñš](?=[aeiouáãéíóõú]) | ç\b | \bš
  # Inside a word, these signs stand for letters too: of those code pages, of DOS or of an old Mac.
  | (?<![^\W\d])[£€¢¥§©±²³¼½¾ªº·•](?![^\W\d]) | (?<![^\W\d])[\u2018„¡¿] | [°®™](?!\w) | \xd7
  | (?<![^\W\d])[«»“”…\xa0\u2013—] | [«»“”…](?![^\W\d]) | [\xa0\u2013—](?=(?-i:[A-Z])|[\d:!?»])
  | (?<=\b[cdjlmnost])\u2019 | (?<=qu)\u2019 | \u2019(?=(?:[dmst]|ll|re|ve)?(?!\w)|(?-i:[A-Z]))
"""
_NOT_WESTERN = re.compile(
    rf"(?!{_WESTERN})[^\0-\x7f] | (?-i: [a-z][À-ÖØ-ÞŠŽ] | [A-Z][ŠŽ][a-z] )"
    r"| [À-ÿ]{4} | \b[À-ÿ]{2,}\b",
    re.VERBOSE | re.IGNORECASE,
)
"""What the languages of Windows-1252 do not write. The last two are whole other alphabets."""


def garbled(text: str, *, is_western: bool = False) -> tuple[int, str] | None:
    """The first garbled word, after its line's number.

    Nearly any bytes can be read as Windows-1252, so text that `is_western` only by that reading
    must also be spelt as Western European languages are.
    """
    found = _SPOILT.search(text) or _REPLACED.search(text)
    found = found or (_NOT_WESTERN.search(text) if is_western else None)
    if not found:
        return None
    before, after = text[: found.start()], text[found.start() :]
    edge = r"[ \t\r\n,;|\"=]"
    word = re.split(edge, before[-20:])[-1] + re.split(edge, after[:20])[0]
    return len(re.findall(r"\r\n?|\n", before)) + 1, word
