"""Running a synchronous bot whose questions go over the network."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future

from warlog_engine.choices import Bot, Choice, Rng, game_parameter
from warlog_engine.view import View
from warlog_engine.vocabulary import Json, Refused


async def think(
    bot: Bot, view: View, options: Callable[[Json], Coroutine[object, object, Choice]], rng: Rng
) -> Json:
    if (game := game_parameter(bot)) and game.default is game.empty:
        why = "This bot needs a `game`, which it gets only in process or as a house bot."
        raise Refused("bad_setup", why)
    loop = asyncio.get_running_loop()
    answer: Future[Json] = Future()

    def ask(partial: Json) -> Choice:
        return asyncio.run_coroutine_threadsafe(options(partial), loop).result()

    def run() -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(bot(view, ask, rng))
            except BaseException as error:
                answer.set_exception(error)

    # A thread of its own: bots blocked on the network would starve a shared pool, and as a daemon
    # it cannot keep the program from exiting.
    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(answer)
