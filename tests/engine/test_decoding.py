"""Turning a typed file's bytes into text."""

import pytest

from warlog_engine.files.decoding import decode
from warlog_engine.vocabulary import Refused

WESTERN = (
    "Renée Dubé, Jörg Weiß, Bjørn Sæther, Åsa, Muñoz, João Gonçalves, Hélène, Liège, Niccolò, Zoë, "
    "Loïc, Benoît, Inês, O\u2019Neil\u2019s, l\u2019armée, “Ace”, "
    "2\xd7 Sniper, 6” \u2013 £5, ½ price…"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_western_european_text_is_read_however_windows_saves_it(encoding):
    assert decode(WESTERN.encode(encoding), "It") == WESTERN


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *[(name, "cp1250") for name in ("Łucja", "Gdańsk", "Dvořák", "Petrović", "Győző", "Věra")],
        *[(name, "cp1254") for name in ("Ayşe", "Y\u0131lmaz", "Erdoğan")],
        *[(name, "cp1257") for name in ("Eglė", "Līga")],
        *[(name, "mac_roman") for name in ("Renée", "Jörg", "Muñoz", "María", "Bjørn", "Cécile")],
        *[(name, "cp850") for name in ("Müller", "Jäger", "González")],
        ("Иван", "cp1251"),
        ("Ян", "cp1251"),
        ("Νίκος", "cp1253"),
        ("山田", "shift_jis"),
        ("王芳", "gbk"),
    ],
)
def test_a_name_in_another_encoding_is_refused_and_read_once_saved_as_advised(name, encoding):
    text = f"name\r\nAda\r\n{name}\r\n"
    with pytest.raises(Refused, match=r"line 3: .* file's encoding\. Save it as UTF-8"):
        decode(text.encode(encoding), "It")
    assert decode(text.encode("utf-8-sig"), "It") == text


@pytest.mark.parametrize("name", ["RenÃ©e", "Ã\u2013zil", "Ð\u02dcÐ²Ð°Ð½", "Ren\ufffde"])
def test_so_is_a_name_that_was_garbled_before_it_was_saved(name):
    with pytest.raises(Refused, match="before it was saved"):
        decode(name.encode(), "It")


def test_one_stray_byte_in_utf_8_does_not_garble_the_rest_unnoticed():
    with pytest.raises(Refused, match="line 1: 'ZoÃ«'"):
        decode("Zoë\n".encode() + b"Ren\xe9e", "It")


@pytest.mark.parametrize("name", ["Łucja", "Wąsik", "Dvořák", "Иван Орлов"])
def test_letters_that_a_spreadsheet_saved_as_question_marks_are_noticed(name):
    with pytest.raises(Refused, match=r"line 2: .* garbled.* Save it as UTF-8"):
        decode(f"name\n{name}\n".encode("cp1252", "replace"), "It")


def test_a_question_or_a_web_address_is_not_garbled():
    text = 'Paid?,Who? Me??,"???",https://club.test/open?list-id=7,¿Qué?\n'
    assert decode(text.encode(), "It") == text
