"""A campaign of bots, through a real server."""

import random

from warlog_client import Campaign, Client
from warlog_engine.campaign.rules import Chronicle
from warlog_engine.campaign.view import Match
from warlog_engine.choices import Bot
from warlog_engine.registry import campaign_decider
from warlog_engine.vocabulary import Json, accepted
from warlog_lab.bots import find_bots
from warlog_lab.demos.battle import Demo, Tell, fight_match, guests, narrate

Players = dict[int, tuple[Client, Campaign]]


async def run_campaign(
    ruleset: str,
    players: int,
    battles: int,
    settings: Json,
    seed: int | None,
    url: str | None,
    tell: Tell,
    password: str | None = None,
) -> Demo:
    """It stops short of `battles` only if somebody wins."""
    (bot,), seeds = find_bots(ruleset, ["sensible"]), random.Random(seed)
    game = accepted(campaign_decider(ruleset))
    async with guests(url, password, seed, seeds) as dial:
        host = await dial("Demo host")
        campaign = await host.organise_campaign(ruleset, title="Demo", **settings)
        tell(f"Campaign {campaign.link}")
        sign_up, everyone = (await campaign.links()).sign_up, {}
        for number in range(1, players + 1):
            client = await dial(name := f"Bot {number}")
            everyone[number] = (client, own := await client.join_campaign(sign_up, name))
            await campaign.reach(own.number)
        while battles and (match := await _next_battle(game.rules, campaign, everyone)):
            narrate(campaign, tell)
            await _play(bot, campaign, match, everyone, random.Random(seeds.random()))
            battles -= 1
        if campaign.view.outcome is None:
            await campaign.send("finish", reason="The demo has run its course.")
        await campaign.result()
        narrate(campaign, tell)
        return Demo(campaign.id, await campaign.export(), host.server.key)


async def _next_battle(rules: Chronicle, campaign: Campaign, everyone: Players) -> Match | None:
    """The bots take turns at whatever they suggest, until that opens one."""
    while campaign.view.outcome is None:
        before = campaign.number
        for number, (_, own) in everyone.items():
            if (command := rules.suggest(campaign.view, number)) is not None:
                await campaign.reach(await own.send(**command))
            fighting = (one for one in campaign.view.matches.values() if one.status == "fighting")
            if (match := next(fighting, None)) or campaign.view.outcome:
                return match
        if campaign.number == before:
            break
    return None


async def _play(
    bot: Bot, campaign: Campaign, match: Match, everyone: Players, rng: random.Random
) -> None:
    seated = []
    for client, own in (everyone[number] for number in match.players):
        await own.reach(campaign.number)
        seated.append((client, await own.next_battle(match.number)))
    await fight_match(seated, bot, rng)
    await campaign.settled(match.number)
