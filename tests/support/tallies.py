"""Who wins a scenario between bots: `python -m tests.support.tallies ID [SEEDS] [--story]`."""

import sys
import time
from collections import Counter

from tests.support.logs import LocalBattle


def fought(scenario, seed, bots=("sensible",), on_step=lambda *_: None, **options):
    battle = LocalBattle(seed, options={"scenario": scenario, **options}, on_step=on_step)
    return battle.start().play(bots)


def winner(battle):
    side = battle.journal.summary.outcome.winner
    return "nobody" if side is None else battle.journal.state.game.scenario.role_name(side)


def _tell(battle, step):
    print(*battle.journal.present(step, -1).lines, sep="\n")


def main(scenario, seeds="1", story=""):
    wins, rules = Counter(), Counter()
    for seed in range(1, int(seeds) + 1):
        began = time.process_time()
        battle = fought(scenario, seed, on_step=_tell if story else lambda *_: None)
        game, seconds = battle.journal.state.game, time.process_time() - began
        wins[winner(battle)] += 1
        events = [event for record in battle.records() for event in record.get("events", ())]
        rules.update(e["rule"] for e in events if str(e.get("rule")).startswith("scenario:"))
        print(
            f"seed {seed}: {winner(battle)} by {game.result.reason} in round {game.round},",
            f"{game.scenario.counts}, standing {[force.standing for force in game.forces]},",
            f"{seconds:.1f} s",
        )
    print(dict(wins), dict(rules), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
