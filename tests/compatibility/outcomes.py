"""Logs that reach far into each revision of the rules, to be re-run for as long as it stands."""

import asyncio
import random
from zipfile import ZIP_LZMA, ZipFile, ZipInfo

from tests.engine.damn.scenarios.test_whole_scenarios import any_act
from tests.engine.damn.test_full_battles import COVERING_SEEDS, lists_for
from tests.support import duels
from tests.support.logs import LocalBattle
from tests.support.processes import ROOT
from warlog_engine.choices import Option
from warlog_engine.damn.scenarios import library
from warlog_engine.registry import BATTLE, CAMPAIGN, TOURNAMENT, find_decider
from warlog_engine.view import REFEREE
from warlog_engine.vocabulary import SERVER, plain
from warlog_lab.demos.campaign import run_campaign
from warlog_lab.demos.tournament import run_tournament
from warlog_replay.verify import examine

FOLDER = ROOT / "replays/samples/outcomes"
LOGS = [(kind, game) for kind in (BATTLE, TOURNAMENT, CAMPAIGN) for game in ("damn", "penance")]
PLAYED, GLEANED = "", "-gleaned"
"""By bots, here; and from the tests of the rules, by gleaning.py."""
_BOTS = [("sensible",), ("sensible", "random"), ("random", "sensible"), ("random",)]
_BRAWL = {
    "name": "Brawl",
    "rows": ["=======~~~....**..^^..++..,,!.$..."] * 18,
    "zones": [[0, 0, 34, 9], [0, 9, 34, 9]],
}


def path_now(kind, game, source=PLAYED):
    revisions = "-".join(f"{name}{n}" for name, n in find_decider(kind, game).revisions.items())
    return FOLDER / f"{revisions}{source}.zip"


def change_in(log):
    """Where and how today's rules part from a log, finished or not."""
    report, journal = examine(log, None, None)
    if journal is None or not journal.is_current:
        return report.bad_record, report.problem, report.unchecked
    return None


def bundle(path, files):
    with ZipFile(path, "w") as archive:
        for name, file in files.items():
            archive.writestr(ZipInfo(f"{name}.warlog"), file, ZIP_LZMA)


def _with_lists(seed, options, seats=2):
    battle = LocalBattle(seed, options={"preset": "full"} | options).start()
    for seat, army in enumerate(lists_for(seed, seats, options["size"])):
        battle.do(seat, {"type": "bring_list", "list": army})
    return battle


def _interruption(rng, battle):
    """Any seat's or the referee's, legal or not."""
    view, seat = battle.journal.view(REFEREE), rng.randrange(2)
    official = {"by": "GM", "reason": "A whim"}
    acts = battle.journal.decider.query("acts", {})["acts"]
    piece = rng.choice(list(view.pieces) or [""])
    return rng.choice(
        [
            (SERVER, any_act(rng, view, acts)),
            (SERVER, any_act(rng, view, acts)),
            (SERVER, official | {"type": "hold", "on": rng.random() < 0.2}),
            (SERVER, official | {"type": "give_time", "seconds": 20}),
            (SERVER, official | {"type": "rule", "verdict": "stands"}),
            (
                SERVER,
                official | {"type": "rule", "verdict": "adjusted", "piece": piece, "health": 1},
            ),
            (SERVER, {"type": "resumed", "milliseconds": 3000}),
            (seat, {"type": "dispute", "reason": "Surely not", "record": 1}),
            (seat, {"type": "offer", "what": "pause"}),
            (seat, {"type": rng.choice(["decline", "resume"])}),
        ]
    )


def _refereed(seed, game, options):
    clock = {"bank": 900, "increment": 5, "decision": 25, "limit": 1200}
    battle = LocalBattle(seed, game, options, terms={"referee": "GM", "clock": clock})
    journal, rng, battle.now = battle.journal, random.Random(seed), 1000
    battle.start()
    while journal.summary.outcome is None:
        battle.now += rng.randrange(12_000)
        if (alarm := journal.decider.alarm(journal.state)) and alarm.at <= battle.now:
            battle.do(SERVER, plain(alarm.command))
        elif journal.summary.is_paused or rng.random() < 0.5:
            battle.attempt(*_interruption(rng, battle))
        elif (prompt := journal.decider.waiting(journal.state)[0]).seat == REFEREE:
            battle.do(REFEREE, prompt.default)
        else:
            battle.play(until=journal.number + 1)
    return battle


def _eager(battle):
    """Plays at random, but attacks and uses abilities whenever it can."""
    journal, decider, rng = battle.journal, battle.journal.decider, battle.rng
    while prompts := decider.waiting(journal.state):
        option = Option("", {}, done=False)
        while not option.done:
            options = decider.options(journal.state, prompts[0], option.command).options
            using = [one for one in options if one.command.get("using")] * (rng.random() < 0.6)
            option = rng.choice(using or [one for one in options if one.odds] or options)
        battle.do(prompts[0].seat, option.command)
    return battle


def _damn():
    for seed in range(3 * COVERING_SEEDS):
        options = {"size": "gang", "rounds": 4, "map": _BRAWL}
        yield f"brawl-{seed}", _eager(_with_lists(seed, options))
    for seed, scenario in enumerate([None, None, "capture-the-relic", "great-harvest"]):
        options = {"scenario": scenario, "preset": "full", "placing": seed % 2, "rounds": 3}
        yield f"refereed-{seed}", _refereed(seed, "damn", options)
    for seed in range(COVERING_SEEDS):
        rng = random.Random(seed)
        options = {
            "size": "gang",
            "rounds": 5,
            "movement": ("3in", "rolled", "6in")[seed % 3],
            "light": rng.choice(["day", "night"]),
            "weather": rng.choice(["clear", "storm"]),
        }
        yield f"gang-{seed}", _with_lists(seed, options).play(_BOTS[seed % 3])
    teams = {"size": "squad", "map": "island", "groups": True, "sides": 3, "team": 2, "rounds": 5}
    yield "teams", _with_lists(0, teams, 6).play(_BOTS[1])
    for seed, scenario in enumerate(library.texts()):
        yield scenario, LocalBattle(seed, options={"scenario": scenario}).start().play(_BOTS[0])


def _penance():
    yield "refereed", _refereed(0, "penance", {})
    for seed in (*range(8), 13, 17, 41):
        battle = LocalBattle(seed, "penance", duels.mixed_options(seed))
        yield f"mixed-{seed}", battle.start().play(_BOTS[seed % 4])


def freeze(kind, game):
    """Never over a revision's logs, which are the evidence of what it did."""
    if (path := path_now(kind, game)).exists():
        return
    if kind == BATTLE:
        battles = {"damn": _damn, "penance": _penance}[game]()
        bundle(path, {name: battle.file() for name, battle in battles})
        return
    quietly = (1, None, lambda _: None)
    short = {"options": {"rounds": 3}, "rounds": 2, "cut": 2}
    demo = (
        run_campaign(game, 2, 4, {}, *quietly)
        if kind == CAMPAIGN
        else run_tournament(game, 5, short, "sensible", *quietly)
    )
    path.write_bytes(asyncio.run(demo).file)
