"""The Textual application, and the ways into it."""

import math
from collections.abc import Awaitable, Callable

from textual.app import App

from warlog_client import Battle, Client, WarlogError, connect
from warlog_client.terminal.battle_screen import BattleScreen
from warlog_client.terminal.lobby_screen import LobbyScreen
from warlog_client.terminal.profiles import connect_as


class WarlogApp(App[WarlogError]):
    ENABLE_COMMAND_PALETTE = False
    TITLE = "warlog"

    def __init__(self, client: Client, battle: Battle | None) -> None:
        super().__init__()
        self._client, self.battle = client, battle

    def on_mount(self) -> None:
        self._enter(self.battle)

    def _enter(self, battle: Battle | None) -> None:
        """The lobby closes with a battle, and a battle with None."""
        if battle is None:
            self.push_screen(LobbyScreen(self._client), self._enter)
        else:
            self.battle = battle
            self.push_screen(BattleScreen(self._client, battle), self._enter)


async def run_terminal(
    url: str,
    name: str | None,
    enter: Callable[[Client], Awaitable[Battle]] | None,
    password: str | None = None,
) -> Battle | None:
    """With no name, as a spectator. With nothing to enter, from the lobby."""
    if name is None:
        session = connect(url, password=password, patience=math.inf)
    else:
        session = connect_as(url, name, math.inf, password)
    async with session as client:
        app = WarlogApp(client, await enter(client) if enter else None)
        if error := await app.run_async():
            raise error
        return app.battle
