"""Trying on copies of a game what its players did not do."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import combinations, cycle, islice
from random import Random
from typing import Any, NamedTuple

from warlog_engine.contract import Prompt
from warlog_engine.practice import DealsAgain
from warlog_engine.registry import rulesets
from warlog_engine.view import OMNISCIENT, Viewer
from warlog_engine.vocabulary import Json, Refused, plain
from warlog_lab.checking.breaches import as_sent, blaming, brief, require_same
from warlog_lab.checking.playing import completed, give, offered
from warlog_replay import rebuild
from warlog_replay.checkpoints import Checkpoint
from warlog_replay.dealer import Keys
from warlog_replay.game import Game
from warlog_replay.journal import Journal

_OPTIONS, _WRONG_COMMANDS = 8, 6
"""The most that are tried at one decision."""


class _MixedKeys(Keys):
    """The open dice of one secret, with the hidden dice of another."""

    def __init__(self, open_secret: bytes, hidden_secret: bytes) -> None:
        super().__init__(open_secret)
        self._hidden = Keys(hidden_secret)

    def hidden(self, index: int) -> bytes:
        return self._hidden.hidden(index)


class _Result(NamedTuple):
    """What came of one command."""

    shown: object
    """To a spectator."""
    hidden: object
    public: Json


class Probe:
    """One position. Nothing that is tried here changes the game."""

    def __init__(self, game: Game, journal: Journal, rng: Random) -> None:
        self._game, self._position, self._rng = game, Checkpoint(journal), rng

    def _copy(self) -> Game:
        game = copy(self._game)
        game.journal, game.steps = self._position.open(), []
        return game

    def answers(self, prompt: Prompt) -> list[Json]:
        """Try the default and some options, and return their commands."""
        game, rng, commands = self._game, self._rng, [prompt.default]
        options = offered(game, prompt, {})
        for option in islice(cycle(rng.sample(options, len(options))), _OPTIONS):
            if (command := completed(game, prompt, option, rng)) not in commands:
                commands.append(command)
        results = [self._result(prompt, command, game.keys) for command in commands]
        for (one, first), (other, second) in combinations(zip(commands, results, strict=True), 2):
            _compare(first, second, f"seat {prompt.seat} answers {brief(one)} or {brief(other)}")
        self.other_dice(prompt, rng.choice(commands))
        return commands

    def other_dice(self, prompt: Prompt, command: Json) -> None:
        if not self._position.has_secrets:
            return
        ours, other = self._game.keys.secret, self._rng.randbytes(32)
        usual = self._result(prompt, command, self._game.keys)
        for dice, secrets in (("secret dice and shuffles", (ours, other)), ("dice", (other, ours))):
            result = self._result(prompt, command, _MixedKeys(*secrets))
            _compare(usual, result, f"the {dice} after {brief(command)} fall one way or another")

    def _result(self, prompt: Prompt, command: Json, keys: Keys) -> _Result | None:
        """None if it leaves nothing to keep secret."""
        game = self._copy()
        game.keys = keys
        step = give(game, prompt, command)
        if game.outcome is not None or not self._position.has_secrets:
            return None

        def shown(viewer: Viewer) -> object:
            out = game.journal.present(step, viewer)
            return out.whole_patch(), out.story

        said = step.record.command
        hidden = (step.private, list(map(shown, range(len(game.sides)))), None if said else command)
        return _Result(shown(None), hidden, as_sent({"command": said, "events": step.public}))

    def wrong_commands(self, prompt: Prompt, like: list[Json]) -> None:
        """Commands from other moments, and ones with a field changed. The rules may accept some."""
        game, live = self._copy(), self._game.journal
        for command in islice(self._altered(like), _WRONG_COMMANDS):
            lead = f"When seat {prompt.seat} sends {brief(command)}, which need not be legal"
            with blaming("crash", lead, "Return a `Refusal` for what is not allowed."):
                try:
                    game.step(command, prompt.seat)
                except Refused:
                    words = f"{_literal(lead)}, it is refused, but {{path}} goes from {{one}} to "
                    require_same("refusal", words + "{other}.", live.state, game.journal.state)
                else:
                    game = self._copy()
        with blaming("crash", f"When seat {prompt.seat} concedes"), suppress(Refused):
            game.journal.present(game.step({"type": "concede"}, prompt.seat), None)

    def _altered(self, like: list[Json]) -> Iterator[Json]:
        rng = self._rng
        while True:
            command: Json = as_sent(rng.choice(like))
            if (names := [name for name in command if name != "type"]) and rng.random() < 0.6:
                name = rng.choice(names)
                command[name] = _near(command[name], rng)
            yield command

    def dealing_again(self, seat: int) -> None:
        game, seed = self._game, self._rng.getrandbits(64)
        if not isinstance(rulesets()[game.journal.summary.ruleset], DealsAgain):
            return
        with blaming("deal_again", f"In seat {seat}'s copy"), suppress(Refused):
            dealt = game.copy(seat, seed)
            words = f"In seat {seat}'s view, {{path}} goes from {{one}} to {{other}}."
            require_same("deal_again", words, game.view(seat), dealt.view(seat))
            twice = game.copy(seat, seed + 1).copy(seat, seed)
            words = f"What it deals for seat {seat} turns on the secrets that it replaces: with the"
            words += " same shuffles, {path} is {one} from one deal and {other} from another."
            require_same("deal_again", words, dealt.view(OMNISCIENT), twice.view(OMNISCIENT))


def probe_the_start(game: Game, rng: Random) -> None:
    """Play begins with the last seat's entropy, which a `Game` has already given."""
    number = 2 * len(game.sides)
    before = rebuild.fold(game.entries[:number])
    (prompt,), command = before.decider.waiting(before.state), game.steps[number - 1].record.command
    if command is not None:
        Probe(game, before, rng).other_dice(prompt, plain(command))


def _compare(one: _Result | None, other: _Result | None, either: str) -> None:
    """What the view and the story keep from a spectator, the public record must keep too."""
    if one and other and one.shown == other.shown and one.hidden != other.hidden:
        words = f"A spectator is shown the same whether {_literal(either)}, but the public record "
        words += "gives it away: {path} is {one} or {other}. Make that private, with `secret` for a "
        words += "command or an `audience` for an event or a roll, or else tell of it in the story."
        require_same("private", words, one.public, other.public)


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _near(value: Any, rng: Random) -> Any:
    match value:
        case bool():
            return not value
        case int():
            return rng.choice([value - 1, value + 1, -1, 0, 99])
        case str():
            return rng.choice(["", "nonsense"])
        case [first, *rest]:
            return rng.choice([[], [first, *value], [_near(first, rng), *rest]])
    return value
