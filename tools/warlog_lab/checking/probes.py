"""Trying on copies of a game what its players did not do."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, cycle, islice
from random import Random
from typing import Any, NamedTuple

from warlog_engine.contract import Prompt
from warlog_engine.practice import DealsAgain
from warlog_engine.registry import rulesets
from warlog_engine.view import OMNISCIENT, Viewer
from warlog_engine.vocabulary import Json, Refused, Rolled, plain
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

    game: Game
    shown: object
    """To a spectator."""
    hidden: object
    public: Json


class Probe:
    """One position. Nothing that is tried here changes the game."""

    def __init__(self, game: Game, journal: Journal, rng: Random) -> None:
        self._game, self._position, self._rng = game, Checkpoint(journal), rng
        self._deals_again = isinstance(rulesets()[journal.summary.ruleset], DealsAgain)

    def _copy(self, keys: Keys | None = None) -> Game:
        # Opening one checkpoint many times is far cheaper than `Game.copy`.
        vars(game := Game.__new__(Game)).update(vars(self._game))
        game.journal, game.steps, game.keys = self._position.open(), [], keys or game.keys
        return game

    def answers(self, prompt: Prompt) -> list[Json]:
        """Try the default and some options, and return their commands."""
        game, rng, commands = self._game, self._rng, [prompt.default]
        options = offered(game, prompt, {})
        for option in islice(cycle(rng.sample(options, len(options))), _OPTIONS):
            if (command := completed(game, prompt, option, rng)) not in commands:
                commands.append(command)
        results = [self._result(self._copy(), prompt, command) for command in commands]
        for (one, first), (other, second) in combinations(zip(commands, results, strict=True), 2):
            _compare(first, second, f"seat {prompt.seat} answers {brief(one)} or {brief(other)}")
        self._deal_after(prompt, results[0], results[-1])
        self.other_dice(prompt, rng.choice(commands))
        return commands

    def other_dice(self, prompt: Prompt, command: Json) -> None:
        if not self._position.has_secrets:
            return
        ours, other = self._game.keys.secret, self._rng.randbytes(32)
        usual = self._result(self._copy(), prompt, command)
        when = "at the start" if prompt.kind == "entropy" else f"after {brief(command)}"
        for dice, secrets in (("secret dice and shuffles", (ours, other)), ("dice", (other, ours))):
            result = self._result(self._copy(_MixedKeys(*secrets)), prompt, command)
            _compare(usual, result, f"the {dice} {when} fall one way or another")

    def _result(self, game: Game, prompt: Prompt, command: Json) -> _Result | None:
        """None if it leaves nothing to keep secret."""
        step = give(game, prompt, command)
        events = step.seen_by(OMNISCIENT)
        for roll in (event for event in events if isinstance(event, Rolled) and event.faces):
            game.journal.decider.explain(game.journal.state, events, roll)
        if game.outcome is not None or not self._position.has_secrets:
            return None

        def shown(viewer: Viewer) -> object:
            out = game.journal.present(step, viewer)
            return out.whole_patch(), out.story

        said = step.record.command
        hidden = (step.private, list(map(shown, range(len(game.sides)))), None if said else command)
        public = as_sent({"command": said, "events": step.public})
        return _Result(game, shown(None), hidden, public)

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

    def dealing_again(self, prompt: Prompt, command: Json) -> None:
        if not (self._deals_again and self._position.has_secrets):
            return
        game, seat = self._game, prompt.seat
        with blaming("deal_again", f"In seat {seat}'s copy"), suppress(Refused):
            dealt = game.copy(seat, self._rng.getrandbits(64))
            words = f"In seat {seat}'s view, {{path}} goes from {{one}} to {{other}}."
            require_same("deal_again", words, game.view(seat), dealt.view(seat))
            self._deal_alike(seat, game, dealt)
            twin = self._copy()
            twin.journal.state = dealt.journal.state
            one, other = (self._result(each, prompt, command) for each in (self._copy(), twin))
            either = f"seat {seat} answers {brief(command)} after one deal or another"
            _compare(one, other and other._replace(hidden="another deal"), either)

    def _deal_after(self, prompt: Prompt, one: _Result | None, other: _Result | None) -> None:
        """Two secret choices, which the other seats' copies must not tell apart."""
        if self._deals_again and one and other and one.public == other.public:
            for seat in range(len(self._game.sides)):
                ours, theirs = (each.game.steps[-1].seen_by(seat) for each in (one, other))
                if seat != prompt.seat and ours == theirs and one.hidden != other.hidden:
                    with blaming("deal_again", f"In seat {seat}'s copy"), suppress(Refused):
                        self._deal_alike(seat, one.game, other.game)

    def _deal_alike(self, seat: int, *games: Game) -> None:
        seed = self._rng.getrandbits(64)
        words = (
            f"What it deals for seat {seat} turns on the secrets that it should replace: of two "
        )
        words += "games that look alike to that seat, it leaves {path} as {one} and as {other}."
        require_same("deal_again", words, *(game.copy(seat, seed).journal.state for game in games))


def probe_the_start(game: Game, rng: Random) -> None:
    """Play begins with the last seat's entropy, which a `Game` has already given."""
    number = 2 * len(game.sides)
    before = rebuild.fold(game.entries[:number])
    (prompt,), command = before.decider.waiting(before.state), game.steps[number - 1].record.command
    if command is not None:
        Probe(game, before, rng).other_dice(prompt, plain(command))


def _compare(one: _Result | None, other: _Result | None, either: str) -> None:
    """What the view and the story keep from a spectator, the public record must keep too."""
    if not (one and other) or bool(one.public["command"]) != bool(other.public["command"]):
        # That a seat gave a secret command is public.
        return
    if one.shown == other.shown and one.hidden != other.hidden:
        words = f"A spectator is shown the same whether {_literal(either)}, but the public record "
        words += (
            "gives it away: {path} is {one} or {other}. Make that private, with `secret` for a "
        )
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
