"""Rosters that cannot be read without the organiser's help."""

import json

import pytest
from typer.testing import CliRunner

from tests.support.processes import warlog
from warlog_cli import console, tournament

FILES = {
    "polish": "name;club\nŁucja Wąsik;Łódź\nPaweł Żuraw;Gdańsk\n".encode("cp1250"),
    "russian": b"name;club\n" + "Иван Орлов;Курск".encode("cp1251"),
    "mac": "name,club\nRenée Dubé,Liège\nJörg Weiß,Köln\n".encode("mac_roman"),
    "addresses": b"Email\nada@example.org\nbo@example.org\n",
    "french": "Prénom;Nom de famille;Club\nClaire;Martin;Lyon\nHugo;Bernard;Nice\n".encode(),
    "german": b"Teilnehmer\nAda Lang\nBo Kurz\nCy Roth\n",
    "waiting": b"Name\nAda Lang\nBo Kurz\n\nWaiting list\nCy Roth\n",
    "spanish": b"Marca temporal,Nombre completo,Club\n"
    b"1/11/2026 10:02:11,Ana Ruiz,Vigo\n1/11/2026 10:05:40,Luis Mora,Soria\n",
    "anonymous": b"ID,Start time,Completion time,Email,Name,Your name\n"
    b"1,11/1/26 10:02:11,11/1/26 10:03:00,anonymous,,Ada Lang\n"
    b"2,11/1/26 10:05:11,11/1/26 10:06:00,anonymous,,Bo Kurz\n",
}
SETTLED = [
    ("french", "--name-column 1 --name-column 2", "1 2\n", ["Claire Martin", "Hugo Bernard"]),
    ("german", "--heading", "y\n", ["Ada Lang", "Bo Kurz", "Cy Roth"]),
    ("waiting", "--stop-at 5", "n\nn\n", ["Ada Lang", "Bo Kurz"]),
    ("spanish", "--name-column 2", "2\n", ["Ana Ruiz", "Luis Mora"]),
]


@pytest.fixture
def check(tmp_path):
    def check(name):
        (file := tmp_path / "players.csv").write_bytes(FILES[name].replace(b"\n", b"\r\n"))
        return ["check-roster", str(file), "--json"]

    return check


def names(output):
    return [person["name"] for person in json.loads(output[output.index("[") :])]


@pytest.mark.parametrize(
    ("name", "cause"),
    [*[(name, "CSV UTF-8") for name in ("polish", "russian", "mac")], ("addresses", "no names")],
)
def test_nobody_is_entered_from_a_file_without_readable_names(check, name, cause):
    done = warlog("tournament", *check(name))
    assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)


def test_an_empty_name_column_is_no_rival_to_a_full_one(check):
    assert names(warlog("tournament", *check("anonymous")).stdout) == ["Ada Lang", "Bo Kurz"]


@pytest.mark.parametrize(("name", "flags", "_", "wanted"), SETTLED)
def test_a_script_is_told_the_flag_that_settles_a_doubt(check, name, flags, _, wanted):
    done = warlog("tournament", *check(name))
    assert (done.returncode, flags.split()[0] in done.stderr) == (2, True)
    assert names(warlog("tournament", *check(name), *flags.split()).stdout) == wanted


@pytest.mark.parametrize(("name", "_", "typed", "wanted"), SETTLED)
def test_a_person_is_asked(check, monkeypatch, name, _, typed, wanted):
    monkeypatch.setattr(console, "is_interactive", lambda: True)
    assert names(CliRunner().invoke(tournament.app, check(name), input=typed).stdout) == wanted


@pytest.mark.parametrize(
    ("kind", "text"),
    [("army", 'name = "Łowcy"\nunits = ["Sniper"]\n'), ("scenario", 'name = "Młyn"\n')],
)
def test_an_army_list_or_a_scenario_is_refused_for_the_same_garbling(tmp_path, kind, text):
    (file := tmp_path / "typed.toml").write_text(text, "cp1250")
    done = warlog(kind, "check", file)
    assert (done.returncode, "Save it as UTF-8" in done.stderr) == (2, True)
