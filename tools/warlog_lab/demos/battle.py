"""Bots fighting through a real server, with an onlooker."""

import random
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from warlog_client import Battle, Campaign, Client, Refused, Tournament, connect
from warlog_engine.decider.contract import AnyDecider
from warlog_engine.decider.deliveries import log_id
from warlog_engine.registry import BATTLE, find_decider
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Json, Refusal
from warlog_server.app import running
from warlog_server.rooms.creating import mint_securely
from warlog_server.settings import NO_RATE_LIMITS, Settings

T = TypeVar("T")


class Demo(Struct, frozen=True):
    log: str
    file: bytes
    key: str


@asynccontextmanager
async def temporary_server(seed: int | None) -> AsyncIterator[str]:
    def mint_from_seed(origin: str) -> tuple[str, bytes]:
        # A guest's request holds a random token. A tournament's battle is known by its id alone.
        battle = "" if "/" in origin else origin
        return log_id(f"demo/{seed}"), random.Random(f"secret/{seed}{battle}").randbytes(32)

    with TemporaryDirectory(prefix="warlog-demo-") as folder:
        mint = mint_securely if seed is None else mint_from_seed
        settings = replace(Settings(port=0, data=Path(folder)), **NO_RATE_LIMITS)
        async with running(settings, mint=mint) as server:
            yield server.url


def granted(answer: T | Refusal) -> T:
    """A refusal in process is raised as a server's would be."""
    if isinstance(answer, Refusal):
        raise Refused(answer.code, answer.message)
    return answer


async def connected(
    stack: AsyncExitStack, url: str, password: str | None, seeds: random.Random | None, name: str
) -> Client:
    """With `seeds`, the guest's entropy is repeatable."""
    entropy = secrets.token_bytes if seeds is None else random.Random(seeds.random()).randbytes
    return await stack.enter_async_context(
        connect(url, name=name, password=password, entropy=entropy)
    )


def decider_with(ruleset: str, bots: list[str]) -> AnyDecider:
    decider = granted(find_decider(BATTLE, ruleset))
    for bot in bots:
        if bot not in decider.bots:
            known = ", ".join(decider.bots)
            raise Refused("unknown_bot", f"There is no bot {quoted(bot)}; try {known}.")
    return decider


async def run_demo(
    ruleset: str,
    options: Json,
    bots: list[str],
    seed: int | None,
    url: str | None,
    tell: Callable[[str], None],
    password: str | None = None,
) -> Demo:
    """`bots` names a bot for each seat; the last one takes any seats left over."""
    decider = decider_with(ruleset, bots)
    rng = random.Random(seed)
    entropy = secrets.token_bytes if seed is None else rng.randbytes
    async with AsyncExitStack() as stack:
        url = url or await stack.enter_async_context(temporary_server(seed))
        dial = partial(connect, url, password=password, entropy=entropy)
        host = await stack.enter_async_context(connect(url, name="Demo host", password=password))
        watched = await host.create(ruleset, title="Demo", options=options, seat=None)
        if len(bots) > len(watched.invitations):
            raise Refused(
                "bad_setup", f"There are {len(watched.invitations)} seats for {len(bots)} bots."
            )
        tell(f"Battle {watched.id} on {url}")
        players = []
        for number, invitation in enumerate(watched.invitations, 1):
            client = await stack.enter_async_context(dial(name=f"Bot {number}"))
            players.append(await client.join(invitation))
        await fight(decider, watched, players, bots, rng, tell)
        return Demo(watched.id, await host.download(watched.id), host.server.key)


def narrate(host: Tournament | Campaign, tell: Callable[[str], None]) -> None:
    for update in host.history:
        for line in update.lines:
            tell(line)
    host.history.clear()


async def fight(
    decider: AnyDecider,
    watched: Battle,
    players: list[Battle],
    bots: list[str],
    rng: random.Random,
    tell: Callable[[str], None],
) -> None:
    told = 0
    while True:
        latest = max(battle.number for battle in (watched, *players))
        for battle in (watched, *players):
            await battle.reach(latest)
        for update in watched.history[told:]:
            for line in update.lines:
                tell(line)
        told = len(watched.history)
        if watched.view.outcome is not None:
            return
        # One answer at a time, lowest seat first, so that a seed fixes their order too.
        seat = min(prompt.seat for prompt in watched.view.prompts)
        if watched.view.seats[seat].bot:
            await watched.reach(latest + 1)
        else:
            await players[seat].answer(decider.bots[bots[min(seat, len(bots) - 1)]], rng)
