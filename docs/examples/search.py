"""A bot that tries some commands on copies of the game, and gives the one that turns out best."""

import sys

from warlog_lab import Game, distance

TRIES = 16


def any_command(ask, rng):
    """At random, but with an attack whenever one is offered. It changes no standing answer."""
    option = None
    while not (option and option.done):
        offered = ask(option.command if option else {}).options
        options = [one for one in offered if one.command["type"] != "standing"]
        if options[0].facing:  # In Penance, the first way is towards the enemy.
            options = options[:1]
        option = rng.choice([one for one in options if one.odds] or options)
    return option.command


def worth(view):
    """The health that its side has over the enemy, less how far it is from where it should be."""
    side, pieces = view.seats[view.seat].side, view.pieces
    if view.outcome and view.outcome.winner is not None:
        return 1000 if view.outcome.winner == side else -1000
    own = [id for id, one in pieces.items() if one.cell and one.side == side]
    enemies = [id for id, one in pieces.items() if one.cell and one.side != side]
    goals = [area for area in view.board.areas if area.side is None] or enemies
    far = sum(min((distance(view, id, goal) for goal in goals), default=0) for id in own)
    return sum(one.health * (1 if one.side == side else -1) for one in pieces.values()) - far / 4


def choose(view, ask, rng, game):
    def result(command):
        future = game.copy(as_seen_by=view.seat)
        future.step(command)
        while future.prompts and future.prompts[0].is_reaction:
            future.step(future.prompts[0].default)
        # Playing a card makes room in the hand for a better one.
        return worth(future.view(view.seat)) + 0.2 * ("card" in command)

    return max((any_command(ask, rng) for _ in range(TRIES)), key=result)


if __name__ == "__main__":
    ruleset, games, wins = sys.argv[1], int(sys.argv[2]), 0
    for seed in range(games):
        bots = ("random", choose) if seed % 2 else (choose, "random")
        wins += Game(ruleset, seed=seed).play(*bots).winner == seed % 2
    print(f"It won {wins} of {games} against random.")
