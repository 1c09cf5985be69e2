"""Whole battles between bots in process, beside Pokémon Showdown: other work, and a yardstick."""

import json
import subprocess
from functools import partial
from time import process_time

from benchmarks.measures import medians, ratio
from benchmarks.skirmish import ROOT, on_core
from warlog_lab.simulation import games
from warlog_replay import logfile, rerunning
from warlog_replay.dealer import Keys
from warlog_replay.journal import Journal
from warlog_replay.records import read_record
from warlog_replay.verify import revealed_secret

BATTLES, PEERS_BATTLES = 12, 150
LISTS = {"damn": ("line-company", "outriders"), "penance": ("church", "elves")}


def ours(ruleset, bot):
    experiment = games.design(ruleset, LISTS[ruleset], {}, (bot, bot), 1)
    start = process_time()
    played = [games.play(experiment, n + 1, keeps_log=True) for n in range(BATTLES)]
    playing = process_time() - start
    logs = [logfile.load(game.log).entries for game in played]
    start = process_time()
    for entries in logs:
        journal, keys = Journal.open(entries[0]), Keys(revealed_secret(entries))
        for entry in entries[1:]:
            rerunning.rerun(journal, keys, entry, read_record(entry.public, entry.number))
    deciding, commands = process_time() - start, sum(map(len, logs)) - BATTLES
    return {"commands a second": commands / playing, "without the bots": commands / deciding}


def showdown():
    command = ["node", ROOT / "benchmarks" / "peers" / "showdown.js", str(PEERS_BATTLES)]
    found = json.loads(subprocess.run(command, check=True, capture_output=True, timeout=120).stdout)
    return {"commands a second": found["commands"] / found["seconds"]}


def run():
    contenders = {
        f"{ruleset}, {bot}": partial(ours, ruleset, bot)
        for ruleset in LISTS
        for bot in ("random", "sensible")
    }
    with on_core(slice(0, 1)):
        figures = medians(contenders | {"Showdown, random": showdown})
    return {
        f"{ruleset}_vs_showdown": ratio(
            figures, "commands a second", f"{ruleset}, random", "Showdown, random"
        )
        for ruleset in LISTS
    }
