"""Rosters as people type them and spreadsheets save them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warlog_engine.tournament.commands import Person
from warlog_engine.tournament.roster import Read, read
from warlog_engine.vocabulary import Refusal

EXAMPLE = Path(__file__).parents[3] / "docs/examples/roster.csv"
TWO = [Person("Ada Lovelace", "Rooks", 1), Person("Bo Berg", "", 2)]
PLAIN = "name,club,seed\nAda Lovelace,Rooks,1\nBo Berg,,2\n"


def people(text):
    found = read(text)
    assert isinstance(found, Read), found
    return found.people


def test_the_example_in_the_docs():
    assert people(EXAMPLE.read_text("utf-8"))[1:] == [
        Person("Bjørn", "Northern Lights", 2),
        Person("Cy, the Younger", "Rooks", 3),
        Person("Chidi", "", 4),
        Person("María", "Northern Lights"),
        Person("玩家", "Dragon Gate"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "\uff0c"),
        pytest.param(PLAIN + ",,\n" * 20_000, id="a whole sheet of empty rows"),
        PLAIN.replace(",", " ,  "),
        PLAIN.replace("\n", ",,\n") + ",,,,\n",
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Winter Open: Players\n\n" + PLAIN,
        "Players,,\n" + PLAIN,
        "# saved on Monday, by Di\n" + PLAIN + "# ends, for now\n",
        PLAIN + "name,club,seed\n",
        PLAIN + "\nTotal,,3\n",
        PLAIN + "Count,2,\n",
        PLAIN + "2 players\n",
        '"Seed";"Player Name";"Club (if any)"\n"1,0";"Ada\u00a0Lovelace";"Rooks"\n#2;Bo Berg;n/a',
        "name,club,seed\nAda Lovelace,Rooks,1st\nBo Berg,-,2E+00",
        "#,Name,Team,Seed,Paid\n1,Ada Lovelace,Rooks,1,TRUE\n2,Bo Berg,,2,TRUE\n3,,,,FALSE",
        "Name,Team,Club,Seed\nAda Lovelace,A,Rooks,1\nBo Berg,B,,2",
        "Name (first, last);Club;Seed\nAda Lovelace;Rooks;1\nBo Berg;;2",
        "Name (First),Name (Last),Club,Seed\nAda,Lovelace,Rooks,1\nBo,Berg,,2",
        "Name;Vorname;Verein;Seed\nLovelace;Ada;Rooks;1\nBerg;Bo;;2",
        "Имя;Фамилия;Клуб;Seed\nAda;Lovelace;Rooks;1\nBo;Berg;;2",
        'name,notes,club,seed\nAda Lovelace,"Late,\nby ""train""",Rooks,1\nBo Berg,6" tall,,2',
        "## Players\n\n| **Name** | Club | Seed |\n|:--|---|--:|\n"
        "| Ada Lovelace | Rooks | 1 |\n| Bo Berg | | 2 |\n",
        "Timestamp,Username,What is your name?,Which club are you from?,Seed\n"
        "3/1/2026,a@example.org,Ada Lovelace,Rooks,1\n4/1/2026,b@example.org,Bo Berg,None,2",
    ],
)
def test_the_same_two_people_however_they_are_saved(text):
    assert people(text) == TWO


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada\nBo\n", ["Ada", "Bo"]),
        ("Ada\n\nBo\n\nCy", ["Ada", "Bo", "Cy"]),
        ("# Friday\n1. Ada\n2) Bo\n- Cy", ["Ada", "Bo", "Cy"]),
        ("name\nJoe Friday\nBo", ["Joe Friday", "Bo"]),
        ("Ada,,\nBo,,\n", ["Ada", "Bo"]),
        ("Player 1\nPlayer 2", ["Player 1", "Player 2"]),
        ("Players:\nPlayer 1\nPlayer", ["Player 1", "Player"]),
        ("Players\nName\nAda\t\nBo", ["Ada", "Bo"]),
        ("Winter Open\nPlayers (2)\nAda\nBo", ["Ada", "Bo"]),
        ("Players,2\nName,E-mail\nAda,a@example.org", ["Ada"]),
        ("名前\n山田 太郎\n Иван\nمحمد", ["山田 太郎", "Иван", "محمد"]),
        ("Zoe\u0308", ["Zoë"]),
        ("Ada\nCount\nSum", ["Ada", "Count", "Sum"]),
        ("name,club,seed\nAda,,2\nCount,,3\nTotal,Rooks,4", ["Ada", "Count", "Total"]),
        ("name\nAda\nCount: 1", ["Ada"]),
        ("name\nSmith, John\nJones, Di", ["Smith, John", "Jones, Di"]),
        ('"Smith, John"\n"Jones, Di"', ["Smith, John", "Jones, Di"]),
        ("name;club\nSmith, John;Rooks", ["Smith, John"]),
        ("name,club\nAda, Rooks\nBo, Pawns", ["Ada", "Bo"]),
        ('name,club\n"Ace" Rimmer,Rooks\nBo "Bear" Berg,', ['"Ace" Rimmer', 'Bo "Bear" Berg']),
        ("first,last\nLang,Lang\nCher,", ["Lang Lang", "Cher"]),
        ("name,surname\nAda van Berg,van Berg\nBo,Berg", ["Ada van Berg", "Bo Berg"]),
        ("handle,email\nxX_Ada,a@example.org", ["xX_Ada"]),
    ],
)
def test_names_are_neither_lost_nor_invented(text, names):
    assert [person.name for person in people(text)] == names


def test_it_says_what_it_passed_over():
    found = read("Winter Open\nTimestamp,Name,Nickname,E-mail\n1,Ada,Ace,a@example.org\nTotal,1")
    assert found == Read([Person("Ada")], ["Timestamp", "Nickname", "E-mail"], [1, 4])


def test_ratings_with_a_decimal_comma():
    assert people("name;mu;sigma\nAda;−1,25;7,5") == [Person("Ada", mu=-1.25, sigma=7.5)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "It names nobody"),
        ("name,club\n", "It names nobody"),
        ("Ada,Rooks\nBo,Pawns", "line 1: This may be one name or several columns"),
        ("Ada\nSmith, John", "line 2: This may be one name or several columns"),
        ("Winter Open Players\nAda\nBo", "line 1: This may be a title or a player"),
        ("Winter Open\n\nAda\nBo", "line 1: This may be a title or a player"),
        ("Winter Open\nAda\nBo", "line 1: This may be a title or a player"),
        ("Frostbite 2027\nAda\nBo", "line 1: This may be a title or a player"),
        ("Friday at the Crown\nAda\nBo", "line 1: This may be a title or a player"),
        ("Frostbite\n=====\nAda\nBo", "line 1: This may be a title or a player"),
        ("Frostbite\n1. Ada\n2. Bo", "line 1: This may be a title or a player"),
        ("Ada\nAlias\nBo", "line 1: This may be a title or a player"),
        ("Ada\nPlayer\nBo", "line 1: This may be a title or a player"),
        ("Name    Club\nAda     Rooks", "line 1: Its columns are all in one cell"),
        ('"name,club"\n"Ada,Rooks"', "line 1: Its columns are all in one cell"),
        ("Ada,Judge\nBo,Player\nCy,Guest", "line 1: This may be a title or a player"),
        ("name\nAda;Rooks", "line 2: It has more cells than its header"),
        ("name,club\nSmith, John,Rooks", "line 2: It has more cells than the header"),
        ("name,club\nAda,Rooks\nBo,Pawns\nSmith, John", "line 4: 'Smith' may be a whole name"),
        ("name,club\nAda,Rooks\n\nWaiting list\nBo,Pawns", "line 4: 'Waiting list' may be a note"),
        ("name\nAda\nReserves:\nBo", "line 3: 'Reserves:' may be a note"),
        ("name,seed\nAda,2\nCount,1", "line 3: 'Count' may be a player or a total"),
        ('name,club\n"Ada,Rooks\nBo,Pawns', "line 2: A quote is never closed"),
        ('name,notes\nAda,"late\nBo,\nCy,"paid"', "line 2: A quote is never closed"),
        ('Ada\n"Bo', "line 2: A quote is never closed"),
        ('name\n"Ada\nBo"', "line 2: A name runs over two lines"),
        ("name,club\n,Rooks", "line 2: It has no name"),
        ("name,email\nAda,\n,b@example.org", "line 3: It has no name"),
        ("Username,Paid\na@example.org,yes", "line 2: An e-mail address would be shown"),
        ("name,player\nAda,Bo", "Either of the columns 'name' and 'player'"),
        ("Zoë\nBo\nZOE\u0308", "line 3: 'ZOË' is also on line 1"),
        ("name,seed\nAda,top", "line 2: The seed 'top' is not a number"),
        ("name;seed\nAda;1.000", "line 2: The seed '1.000' is not plainly a whole number"),
        ("name,sigma\nAda,0", "line 2 of the roster"),
        ("name\n" + "x" * 41, "line 2: The name has 41 characters"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line_and_cause(text, words):
    assert words in read(text).message


def test_a_roster_has_at_most_512_players():
    names = [f"Player {number}" for number in range(513)]
    assert len(people("\n".join(names[:512]))) == 512
    assert "more than 512 players" in read("\n".join(names)).message


HUGE = {
    "too long": "x" * 200_001,
    "one cell": "name,club\n" + "x" * 199_000,
    "commas": "," * 199_000,
    "quotes": '"' * 199_001,
    "empty lines": "\n" * 199_000 + "Ada",
    "spaces": "a" + " " * 120_000 + "\tb",
    "headers": "name,club\n" * 19_000,
    "accents": "name\na" + "\u0315\u0300" * 60_000,
    "wide header": "name," * 39_000,
    "short lines": "a\n" * 99_000,
}


@pytest.mark.parametrize("kind", HUGE)
def test_huge_input_is_refused_in_a_short_message(kind):
    assert len(read(HUGE[kind]).message) < 200


PIECES = ["name", "club", "seed", "mu", "Total", "Ada", "1", "#", "- ", *"\"',;|\t\n\r\0\x1f ("]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_names_or_a_refusal(text):
    found = read(text)
    assert isinstance(found, Refusal) or all(
        one.name == one.name.strip() != "" for one in found.people
    )
