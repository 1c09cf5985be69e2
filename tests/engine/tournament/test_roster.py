"""Rosters as people type them and spreadsheets save them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warlog_engine.tournament.roster.layout import Layout
from warlog_engine.tournament.roster.reader import Person, Read, preview, read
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
        ("name,club,seed\nAda, Rooks ,1\nBo,,2\nCy,,3", ["Ada", "Bo", "Cy"]),
        ("first,last\nLang,Lang\nCher,", ["Lang Lang", "Cher"]),
        ("name,surname\nAda van Berg,van Berg\nBo,Berg", ["Ada van Berg", "Bo Berg"]),
        ("Name\nAda Lang\nBo Kurz\n\nCy Roth", ["Ada Lang", "Bo Kurz", "Cy Roth"]),
        ("Name,Faction\nAda,Elves\nBo,Church", ["Ada", "Bo"]),
        ("First name,Paid\nAda,yes\nBo,no", ["Ada", "Bo"]),
        ("Nom;Ville\nAda Lang;Lyon", ["Ada Lang"]),
        ("Name,Nickname\n,Ace\n,Bear", ["Ace", "Bear"]),
        (
            "ID,Email,Name,Your name\n1,anonymous,,Ada Lang\n2,anonymous,,Bo Kurz",
            ["Ada Lang", "Bo Kurz"],
        ),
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
        ("Ada,Rooks\nBo,Pawns", "line 1: It has several columns, and none is plainly the name"),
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
        ("Ada,Judge\nBo,Player\nCy,Guest", "line 1: It has several columns"),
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
        ("Email\nada@example.org\nbo@example.org", "e-mail addresses and no names"),
        ("name\nAda\nBo <bo@example.org>", "line 3: An e-mail address would be shown"),
        ("name,club\nAda,ada@example.org", "line 2: An e-mail address would be shown"),
        ("name\nRen\ufffde", "line 2: The name 'Ren\ufffde' is garbled"),
        ("name,club\nAda,KÃ¶ln", "line 2: The club 'KÃ¶ln' is garbled"),
        ("name\nAda\n\u3164", "line 3: The name has no visible character"),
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


PAIR = ["Ada Lang", "Bo Kurz"]
LISTED = "Ada Lang\nBo Kurz\n"


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("Teilnehmer\n" + LISTED, "heading", {"heading": True}),
        ("Nombre completo\n" + LISTED, "heading", {"name_columns": ("nombre completo",)}),
        ("NOM COMPLET\n" + LISTED, "heading", {"heading": True}),
        ("Spieler Name\n" + LISTED, "heading", {"skip_lines": (1,)}),
        ("Ada Lang\n1. Bo Kurz", "heading", {"heading": False}),
        ("Prénom;Nom de famille\nAda;Lang\nBo;Kurz", "columns", {"name_columns": (1, 2)}),
        ("Sobrenome;Nome\nLang;Ada\nKurz;Bo", "columns", {"name_columns": (2, 1)}),
        ("Hora,Nombre completo,Club\n1,Ada Lang,\n2,Bo Kurz,", "columns", {"name_columns": (2,)}),
        ("Name,Your name\nA,Ada Lang\nB,Bo Kurz", "columns", {"name_columns": ("Your name",)}),
        ("Name,Club,Club name\nAda Lang,A,B\nBo Kurz,,", "columns", {"club_column": 3}),
        ("Lang,Ada\nKurz,Bo", "columns", {"name_columns": (2, 1), "heading": False}),
        (
            "Puchar;;\nLp;Imię;Nazwisko\n1;Ada;Lang\n2;Bo;Kurz",
            "columns",
            {"name_columns": (2, 3), "heading": True},
        ),
        (f"Name\n{LISTED}\nWaiting list\nCy Roth", "line", {"stop_at": 5}),
        (f"{LISTED}Waiting List\nCy Roth", "line", {"stop_at": 3}),
        (f"{LISTED}\nWarteliste\nCy Roth", "line", {"stop_at": 4}),
        ("Name\nAda Lang\n\nSunday\nBo Kurz", "line", {"skip_lines": (4,)}),
        ("Name,Club\nAda Lang,Rooks\n\nBo Kurz", "line", {"keep_lines": (4,)}),
    ],
)
def test_a_reading_that_is_in_doubt_is_asked_about_and_can_be_settled(text, question, answer):
    assert (preview(text).question, preview(text).read) == (question, None)
    assert [person.name for person in read(text, Layout(**answer)).people] == PAIR


@pytest.mark.parametrize(("name", "club"), [("Pawe? Kos", ""), ("??", ""), ("Ivan", "????")])
def test_a_question_mark_that_may_stand_for_a_lost_letter_is_asked_about(name, club):
    text = f"name,club\nAda,?\n{name},{club}"
    seen = preview(text)
    assert (seen.question, seen.line, seen.read) == ("line", 3, None)
    assert "UTF-8" in seen.problem
    assert read(text, Layout(keep_lines=(3,))).people[1] == Person(name, club)


def test_once_the_columns_of_an_unknown_table_are_picked_it_asks_about_the_first_line():
    text = "Kto;Skąd\nAda;Łódź"
    assert preview(text).columns == ["Kto", "Skąd"]
    assert preview(text, Layout(name_columns=(1,))).question == "heading"
    assert read(text, Layout((1,), 2, True)).people == [Person("Ada", "Łódź")]


@pytest.mark.parametrize("column", [0, 4, "nobody"])
def test_a_column_that_is_not_there_is_refused(column):
    assert "no column" in read(PLAIN, Layout(name_columns=(column,))).message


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
    "wide unknown table": "x;" * 49_000 + "\n" + "y;" * 49_000,
    "brackets": "name\nAda\nwait" + "(" * 120_000 + "a",
    "short lines": "a\n" * 99_000,
}


@pytest.mark.parametrize("kind", HUGE)
def test_huge_input_is_refused_in_a_short_message(kind):
    assert len(read(HUGE[kind]).message) < 200


PIECES = ["name", "club", "seed", "mu", "Total", "Ada", "1", "#", "- ", *"\"',;|\t\n\r\0\x1f ("]


FEW = st.lists(st.integers(1, 4), max_size=2).map(tuple)
COLUMNS = st.integers(0, 3) | st.sampled_from(PIECES)
LAYOUTS = st.just(Layout()) | st.builds(
    Layout,
    st.lists(COLUMNS, max_size=2).map(tuple),
    st.none() | COLUMNS,
    st.none() | st.booleans(),
    st.none() | st.integers(1, 4),
    FEW,
    FEW,
)


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), LAYOUTS)
def test_any_text_gives_names_or_a_refusal(text, layout):
    found = read(text, layout)
    assert isinstance(found, Refusal) or all(
        one.name == one.name.strip() != "" for one in found.people
    )
