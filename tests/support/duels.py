"""Sensible bots duelling in Penance, to judge the decks."""

import random
from collections import Counter
from itertools import combinations

from tests.support.logs import LocalBattle
from warlog_engine.penance.model import events
from warlog_engine.penance.rules.spends import OFFENSIVE

FACTIONS = ("church", "dwarves", "ossuarium", "elves")
FRAMES = ("scout", "warden", "vanguard", "colossus")
MAPS = ("cloister", "drowned-road", "slag-hills")


def mixed_options(seed):
    """A battle of any scenario, Caskets, pilots and options."""
    rng = random.Random(seed)
    scenario, count = rng.choice(
        [("duel", 2), ("duel", 2), ("pairs", 4), ("last-bell", 2), ("war-band", 6)]
    )
    caskets = [
        {
            "faction": rng.choice(FACTIONS),
            "frame": rng.choice(FRAMES),
            "pilot": {"grit": rng.randint(1, 10)},
        }
        for _ in range(count)
    ]
    return {
        "scenario": scenario,
        "map": rng.choice(MAPS),
        "caskets": caskets[: count - seed % 2],
        "seats": rng.choice(["per_side", "per_casket"]),
        "grit": rng.random() < 0.7,
        "exploit_any": rng.random() < 0.2,
    }


def duel(frame, pair, game):
    factions = pair[::-1] if game % 2 else pair
    options = {"map": MAPS[game % 3], "caskets": [{"faction": f, "frame": frame} for f in factions]}
    seen = []
    battle = LocalBattle(
        f"{frame}{pair}{game}", "penance", options, lambda _, step: seen.extend(step.public)
    )
    outcome = battle.start().play(("sensible",)).journal.summary.outcome
    tally = Counter(duels=1, rounds=battle.journal.state.game.round)
    tally[outcome.reason] += 1
    tally["exploited"] += any(isinstance(e, events.Spent) and e.spend in OFFENSIVE for e in seen)
    tally["corrupted"] += any(isinstance(e, events.Ruled) and e.table == "corruption" for e in seen)
    for side, faction in enumerate(factions):
        tally[frame, faction] += outcome.winner == side
    return tally


def fixtures(games):
    pairs = list(combinations(FACTIONS, 2))
    return [(frame, pair, game) for frame in FRAMES for pair in pairs for game in range(games)]


def report(tally, games):
    lines = [f"{'':9}" + "".join(f"{faction:>11}" for faction in FACTIONS)]
    for frame in FRAMES:
        rates = (tally[frame, faction] / (3 * games) for faction in FACTIONS)
        lines.append(f"{frame:9}" + "".join(f"{rate:>11.0%}" for rate in rates))
    shares = (
        f"{key} {tally[key] / tally['duels']:.0%}"
        for key in ("exploited", "corrupted", "round_limit")
    )
    rounds = tally["rounds"] / tally["duels"]
    return "\n".join(
        [*lines, f"{tally['duels']} duels of {rounds:.1f} rounds: {', '.join(shares)}"]
    )
