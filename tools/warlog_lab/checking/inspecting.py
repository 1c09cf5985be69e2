"""One game, with every record followed and its decisions probed."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from warlog_engine.view import OMNISCIENT, Viewer
from warlog_engine.vocabulary import Json
from warlog_lab.checking.breaches import Breach, blaming
from warlog_lab.checking.playing import MOST_DECISIONS, play
from warlog_lab.checking.probes import Probe, probe_the_start
from warlog_lab.checking.shadow import Shadow
from warlog_replay import logfile
from warlog_replay.audit import Audit, audit
from warlog_replay.game import Game


class Inspection:
    """Unless `viewers` are named, it follows all of them. `share` of the decisions are probed."""

    game: Game
    audit: Audit
    _shadow: Shadow

    def __init__(
        self,
        start: Callable[[], Game],
        seed: int,
        most: int = MOST_DECISIONS,
        *,
        bots: Sequence[str] = ("random",),
        viewers: Iterable[Viewer] | None = None,
        share: float = 1,
        after: Callable[[Game], None] = lambda _: None,
    ) -> None:
        self._viewers, self._share, self._after = viewers, share, after
        self._rng, self._commands = Random(f"probe/{seed}"), list[Json]()
        play(start, seed, most, bots, self._inspect)

    def _inspect(self, game: Game) -> None:
        is_start = not hasattr(self, "game")
        if is_start:
            everyone = (*range(len(game.sides)), OMNISCIENT)
            viewers = everyone if self._viewers is None else self._viewers
            self.game, self._shadow = game, Shadow(game.entries[:-1], viewers)
        self._shadow.follow(game.journal, game.steps[-1])
        self._after(game)
        if is_start:
            probe_the_start(game, self._rng)
        if game.outcome is not None:
            self._audit()
        elif game.prompts and self._rng.random() < self._share:
            self._probe()

    def _probe(self) -> None:
        game, prompt = self.game, self._rng.choice(self.game.prompts)
        self._shadow.check_options(game.journal, prompt)
        probe = Probe(game, game.journal, self._rng)
        answers = probe.answers(prompt)
        self._commands += answers
        probe.wrong_commands(prompt, [*answers, *self._rng.choices(self._commands, k=len(answers))])
        probe.dealing_again(prompt.seat)

    def _audit(self) -> None:
        with blaming("crash", "When the finished log is audited"):
            self.audit = audit(logfile.load(self.game.file()))
        if (report := self.audit.verification).verdict:
            why = report.problem or " ".join(report.unchecked)
            raise Breach("folding", f"The finished log does not verify: {why}")
