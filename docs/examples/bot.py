import asyncio
import sys

from warlog_client import connect


def choose(view, ask, rng):
    """Attack whenever there is an attack to make; otherwise do anything."""
    command = {}
    while True:
        options = ask(command).options
        option = rng.choice([option for option in options if option.odds] or options)
        if option.done:
            return option.command
        command = option.command


async def main(url):
    async with connect(url, name="Eager bot") as client:
        battle = await client.create("damn", bots=[None, "random"])
        outcome = await battle.play(choose)
        print(outcome.text, f"{battle.rolls_checked} rolls checked.")


asyncio.run(main(sys.argv[1]))
