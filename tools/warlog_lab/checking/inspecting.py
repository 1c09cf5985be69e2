"""One game, with every record followed and its decisions probed."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from warlog_engine.view import OMNISCIENT, Viewer
from warlog_engine.vocabulary import Json
from warlog_lab.checking.breaches import Breach
from warlog_lab.checking.playing import MOST_DECISIONS, play
from warlog_lab.checking.probes import Probe, probe_the_start
from warlog_lab.checking.shadow import Shadow
from warlog_replay import logfile
from warlog_replay.game import Game
from warlog_replay.verify import Verdict, verify


def inspect(
    start: Callable[[], Game],
    seed: int,
    most: int = MOST_DECISIONS,
    *,
    bots: Sequence[str] = ("random",),
    viewers: Iterable[Viewer] | None = None,
    share: float = 1,
    after: Callable[[Game], None] = lambda _: None,
) -> Game:
    """It follows all viewers unless some are named, and probes this `share` of the decisions."""
    rng, commands = Random(f"probe/{seed}"), list[Json]()
    shadow: Shadow | None = None

    def follow(game: Game) -> None:
        nonlocal shadow
        is_start, everyone = shadow is None, (*range(len(game.sides)), OMNISCIENT)
        shadow = shadow or Shadow(game.entries[:-1], everyone if viewers is None else viewers)
        shadow.follow(game.journal, game.steps[-1])
        after(game)
        if is_start:
            probe_the_start(game, rng)
        if rng.random() < share and game.prompts:
            prompt, probe = rng.choice(game.prompts), Probe(game, game.journal, rng)
            shadow.check_options(game.journal, prompt)
            commands.extend(answers := probe.answers(prompt))
            probe.wrong_commands(prompt, [*answers, *rng.choices(commands, k=len(answers))])
            probe.dealing_again(prompt, rng.choice(answers))

    game = play(start, seed, most, bots, follow)
    if (report := verify(logfile.load(game.file()))).verdict is not Verdict.VERIFIED:
        text = f"The finished log does not verify: {report.problem or ' '.join(report.unchecked)}"
        raise Breach("folding", text, seed, report.bad_record or 0)
    return game
