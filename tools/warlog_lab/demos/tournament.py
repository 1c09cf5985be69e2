"""A whole tournament of bots, through a real server."""

import asyncio
import random

from warlog_client import Client, Refused, Tournament
from warlog_engine.choices import Bot
from warlog_engine.tournament.view import Match
from warlog_engine.vocabulary import Json
from warlog_lab.bots import find_bots
from warlog_lab.demos.battle import Demo, Tell, fight_match, guests, narrate

_CLUBS = ("North", "South", "East", "West")

Entrant = tuple[Client, Tournament]


async def run_tournament(
    ruleset: str,
    players: int,
    settings: Json,
    bot: str,
    seed: int | None,
    url: str | None,
    tell: Tell,
    password: str | None = None,
) -> Demo:
    (player,), seeds = find_bots(ruleset, [bot]), random.Random(seed)
    async with guests(url, password, seed, seeds) as dial:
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
            # A game may bring another: the next of a best-of-three, or a replay.
            while matches := [m for m in event.view.matches_of(event.view.round) if not m.result]:
                games = [(match, random.Random(seeds.random())) for match in matches]
                plays = [_play(event, match, entrants, player, rng) for match, rng in games]
                for played in asyncio.as_completed(plays):
                    await played
                    narrate(event, tell)
        await event.finish()
        narrate(event, tell)
        return Demo(event.id, await event.export(), host.server.key)


async def _play(
    event: Tournament, match: Match, entrants: dict[int, Entrant], bot: Bot, rng: random.Random
) -> None:
    seated = []
    for client, own in (entrants[number] for number in match.players):
        await own.reach(event.number)
        if (battle := await own.next_battle()) is not None:
            seated.append((client, battle))
    await fight_match(seated, bot, rng)
    await event.until(lambda: event.view.matches[str(match.number)].result)
