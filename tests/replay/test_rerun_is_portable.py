"""Verifying gives one answer on every Python, whatever its Unicode tables and libraries."""

import linecache
import re
import sys
from contextlib import contextmanager

import pytest

from tests.support.campaigns import ADA, BRAM, LocalCampaign
from tests.support.logs import LocalBattle, rerun
from tests.support.processes import ROOT
from tests.support.tournaments import LocalTournament
from warlog_engine.text import names, strings
from warlog_engine.vocabulary import SERVER

IVAN, RAISED_IVAN = "Ivan\u0430", "Ivan\U0001e030"
"""One name since Unicode 15, which is Python 3.12's, and two before it."""
LIBRARIES = re.compile(
    r"(unicodedata|_?regex|rapidfuzz|difflib|_?csv|reprlib|tomllib|rustworkx|openskill|icepool)\b"
)
BY_CASE_OR_CLASS = re.compile(r"casefold|lower|upper|title|capitalize|swapcase|is(?!ascii)|splitl")


def table_use(called, frame):
    owner, name = called.__self__, called.__name__
    if isinstance(owner, str):
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
        is_by_space = name.endswith(("strip", "split")) and f".{name}()" in line
        return not owner.isascii() and (is_by_space or BY_CASE_OR_CLASS.match(name))
    if isinstance(owner, re.Pattern):
        has_classes = owner.flags & re.IGNORECASE or re.search(r"(?i)\\[wdsb]", str(owner.pattern))
        return has_classes and owner.flags & re.UNICODE
    return LIBRARIES.match(called.__module__ or type(owner).__module__)


@contextmanager
def watching():
    """Collects each call whose answer could differ with the Unicode tables or a library."""
    found = set()

    def watch(frame, event, called):
        if event == "call" and LIBRARIES.match(module := frame.f_globals.get("__name__", "")):
            found.add(module)
        elif event == "c_call" and table_use(called, frame):
            found.add(f"{called.__name__} in {frame.f_code.co_filename}:{frame.f_lineno}")

    sys.setprofile(watch)
    try:
        yield found
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize(
    "use",
    [names.same, names.key, strings.quoted, lambda s: s.lower(), lambda s: s.strip()],
)
def test_the_watch_notices_each_kind_of_use(use):
    with watching() as found:
        use(IVAN)
    assert found


def tournament():
    event = LocalTournament(check_in=False, rounds=1)
    event.do("enter", people=[{"name": f"\u00a0{IVAN}", "club": "Åre"}, {"name": "Zoë"}])
    event.do("sign_up", by=SERVER, name="Émile", club="åre", guest="g")
    event.do("amend", entrant=2, name="Zoé", club="ÅRE")
    event.do("pair")
    event.do("begin")
    event.do("result", match=event.matches[0].number, winner="first")
    event.do("finish")
    return event


def armies():
    saga = LocalCampaign("damn", (IVAN, "Zoë"), rules={"islands": 7})
    for seat, name in ((ADA, "Légion № 9"), (BRAM, "Åre")):
        saga.do(seat, "muster", list=f"army,unit,name\n{name},Leader,Ö{seat}\n,Veterans")
    saga.correct("Ö1", XP="\u00a030", name="Ñu")
    saga.do(ADA, "perk", unit="Ñu", perk="Scout")
    saga.order("veteran", entrant=ADA, unit="Veterans", name="Çelik", perks="scóut")
    saga.order("goal", text="Hold Île-de-Ré")
    saga.do(ADA, "challenge", ground="Hearthstone", against=BRAM)
    saga.do(BRAM, "accept")
    saga.battle().deploy().do(0, {"type": "concede"})
    saga.report()
    return saga


def pilots():
    saga = LocalCampaign("penance", (IVAN, "Zoë"))
    casket = {"faction": "church", "frame": "warden"}
    past = {"injuries": "Crushéd Spine 2", "bosses_met": "Ögre, the bell-wardens"}
    saga.order("veteran", entrant=ADA, name="Ñu", **casket, **past)
    saga.do(ADA, "enlist", name="Çelik", **casket)
    saga.correct("Ñu", injuries="Ruined Lungs", bosses_beaten="Ögre")
    saga.do(ADA, "challenge", ground="last-bell", sheets=["Ñu"])
    saga.battle().deploy().do(0, {"type": "concede"})
    saga.report()
    return saga


def scenario():
    village = (ROOT / "docs/examples/lost-village.toml").read_text().replace("Fires", "Fëux")
    options = {"scenario": village.replace("Square", "Plaça"), "preset": "full", "rounds": 2}
    battle = LocalBattle(options=options, terms={"referee": "Zoë"}).start().play(until=12)
    change = {"type": "adjust_counter", "counter": "FËUX", "add": 1, "side": 1}
    battle.do(SERVER, change | {"by": "Zoë", "reason": "Ça brûle"})
    battle.do(0, {"type": "chat", "text": "Voilà"})
    return battle.play()


def duel(rounds=2):
    return LocalBattle(ruleset="penance", options={"rounds": rounds}, title="Duël").start().play()


@pytest.mark.parametrize("make", [tournament, armies, pilots, scenario, duel])
def test_rerunning_a_log_consults_no_unicode_table_and_no_such_library(make):
    log = make()
    with watching() as found:
        rerun(log.entries, log.keys)
    assert found == set()


def test_two_names_that_one_python_admitted_stand_on_another_that_would_not(monkeypatch):
    event = LocalTournament()
    with monkeypatch.context() as older:
        older.setattr("warlog_engine.tournament.rules.names.same", str)
        event.do("enter", people=[{"name": name} for name in (IVAN, RAISED_IVAN, IVAN.upper())])
    assert rerun(event.entries, event.keys).hash == event.journal.hash
