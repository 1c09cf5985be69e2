"""A whole tournament of bots, through a real server."""

import asyncio
import random
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial

from warlog_client import Client, Refused, Tournament
from warlog_engine.decider.contract import AnyDecider
from warlog_engine.tournament.view import Match
from warlog_engine.vocabulary import Json
from warlog_lab.demos.battle import (
    Demo,
    connected,
    decider_with,
    fight,
    narrate,
    temporary_server,
)

_CLUBS = ("North", "South", "East", "West")

Entrant = tuple[Client, Tournament]


async def run_tournament(
    ruleset: str,
    players: int,
    settings: Json,
    bot: str,
    seed: int | None,
    url: str | None,
    tell: Callable[[str], None],
    password: str | None = None,
) -> Demo:
    decider, seeds = decider_with(ruleset, [bot]), random.Random(seed)
    async with AsyncExitStack() as stack:
        address = url or await stack.enter_async_context(temporary_server(seed))
        dial = partial(connected, stack, address, password, None if seed is None else seeds)
        host = await dial("Demo host")
        event = await host.organise(ruleset, title="Demo", **settings)
        if players > (room := event.view.settings.room):
            raise Refused("full", f"This tournament has room for {room} entrants.")
        tell(f"Tournament {event.link}")
        sign_up, entrants = (await event.links()).sign_up, {}
        for number in range(1, players + 1):
            client = await dial(name := f"Bot {number}")
            own = await client.sign_up(sign_up, name, _CLUBS[number % len(_CLUBS)])
            await own.check_in()
            entrants[number] = (client, own)
        await event.reach(own.number)
        event.history.clear()
        while await event.until(lambda: event.view.next) == "pair":
            await event.pair()
            await event.begin()
            narrate(event, tell)
            # A drawn knockout game may bring a replay.
            while matches := [m for m in event.view.matches_of(event.view.round) if not m.result]:
                games = [(match, random.Random(seeds.random())) for match in matches]
                plays = [_play(event, match, entrants, decider, bot, rng) for match, rng in games]
                for played in asyncio.as_completed(plays):
                    await played
                    narrate(event, tell)
        await event.finish()
        narrate(event, tell)
        return Demo(event.id, await event.export(), host.server.key)


async def _play(
    event: Tournament,
    match: Match,
    entrants: dict[int, Entrant],
    decider: AnyDecider,
    bot: str,
    rng: random.Random,
) -> None:
    seated = []
    for client, own in (entrants[number] for number in match.players):
        await own.reach(event.number)
        if (battle := await own.next_battle()) is not None:
            seated.append((client, battle))
    battles = [battle for _, battle in seated]
    await fight(decider, battles[0], battles, [bot], rng, lambda _: None)
    for client, battle in seated:
        await client.leave(battle)
    await event.until(lambda: event.view.matches[str(match.number)].result)
