"""The lobby: start a battle, take a free seat, return to your own, or watch."""

import math
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import ClassVar, get_args

from msgspec.structs import replace
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option
from textual.worker import Worker, get_current_worker

from warlog_client import Battle, Client, Refused, WarlogError
from warlog_client.terminal import words
from warlog_client.terminal.names import Names
from warlog_client.terminal.screen import WorkingScreen
from warlog_engine.paces import RatedPace
from warlog_protocol.messages import Listing

Action = Callable[[], Awaitable[Battle | None]]
Row = tuple[str, str, Action]
"""Its id, its text, and what choosing it does."""

_REDRAW_SECONDS = 0.5
_STALE_SECONDS = 10
"""Time runs down, and other people's turns pass, with no news of it."""


class LobbyScreen(WorkingScreen[Battle]):
    DEFAULT_CSS = """
    LobbyScreen Static { background: $panel; padding: 0 1; text-style: bold; }
    LobbyScreen OptionList { height: 1fr; max-height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r,escape", "reload", "Refresh"),
        Binding("f", "find", "Find an opponent"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client, self._names = client, Names(client)
        self._actions: dict[str | None, Action] = {}
        self._heading = ""
        self._search: Worker[None] | None = None
        self._busy = self._at_top = self._outdated = False

    def compose(self) -> ComposeResult:
        yield from (Static(), OptionList(), Footer())

    def on_mount(self) -> None:
        self.action_reload()
        self._client.on_unlisted = lambda _: self._note_outdated()
        self._follow_feed(mine=False)
        if self._client.server.guest is not None:
            self._follow_feed(mine=True)
        self.set_interval(_STALE_SECONDS, self._note_outdated)
        self.set_interval(_REDRAW_SECONDS, self._redraw)

    def _note_outdated(self) -> None:
        self._outdated = True

    @work
    async def _follow_feed(self, *, mine: bool) -> None:
        # Whatever stops the feed is reported by the next thing that the user tries.
        with suppress(WarlogError):
            async with aclosing(self._client.feed(mine=mine)) as feed:
                async for _ in feed:
                    self._note_outdated()

    @work
    async def _redraw(self) -> None:
        self._draw_heading()
        if self._outdated and self._client.connected and self._at_top and not self._busy:
            self._outdated = False
            with suppress(WarlogError):
                menu = await self._top_menu()
                if self._at_top and not self._busy:
                    self._show_top(menu)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "find" or self._client.server.guest is not None

    def action_reload(self) -> None:
        if self._search is not None:
            self._search.cancel()
            self._search, self._busy = None, False
        self._start(self._show_battles)

    def action_find(self) -> None:
        self._start(self._show_paces)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        # By id, since a redraw may have moved the rows under the key press.
        if action := self._actions.get(event.option_id):
            self._start(action)

    def _start(self, action: Action) -> None:
        # One at a time, or an impatient Enter would open a second battle.
        if not self._busy:
            self._busy = True
            self._run(action)

    @work
    async def _run(self, action: Action) -> None:
        try:
            if battle := await action():
                self.dismiss(battle)
                return
        except WarlogError as error:
            self.notify(words.complaint(error), severity="warning", markup=False)
        self._busy = False

    def _draw_heading(self) -> None:
        state = "" if self._client.connected else "  RECONNECTING"
        self.query_one(Static).update(words.plain(self._heading + state))

    def _show(self, heading: str, menu: list[Row]) -> None:
        self._heading = heading
        self._draw_heading()
        options = self.query_one(OptionList)
        chosen = options.highlighted_option and options.highlighted_option.id
        self._actions = {key: action for key, _, action in menu}
        options.set_options([Option(words.plain(text), key) for key, text, _ in menu])
        keys = list(self._actions)
        options.highlighted = keys.index(chosen) if chosen in keys else 0 if menu else None

    def _show_top(self, menu: list[Row]) -> None:
        self._at_top = True
        self._show("warlog lobby" if menu else "warlog lobby: no battles yet", menu)

    async def _show_battles(self) -> None:
        self._show_top(await self._top_menu())

    async def _top_menu(self) -> list[Row]:
        client = self._client
        menu: list[tuple[str, Action]] = []
        battles = await client.lobby()
        if client.server.guest is not None:
            mine = [
                *await client.lobby("running", mine=True),
                *await client.lobby("open", mine=True),
            ]
            battles = list(
                {one.log: one for one in (*mine, *await client.lobby("open"), *battles)}.values()
            )
            for game in client.server.rulesets:
                pick = partial(self._show_maps, game.id)
                new = f"New battle of {game.name}"
                menu += [
                    (f"{new} against the {bot} bot", partial(pick, bot)) for bot in game.bots[::-1]
                ]
                menu.append((f"{new} against a friend, by link", pick))
                menu.append((f"{new} against anyone", partial(pick, lobby=True)))
        battles = await self._names.listings(battles)
        rows = [(text, text, action) for text, action in menu]
        entries = {battle.log: (battle.log, *self._entry(battle)) for battle in battles}
        owed = [(turn.deadline or math.inf, one.log) for one in battles if (turn := one.your_turn)]
        return [entries.pop(log) for _, log in sorted(owed)] + rows + [*entries.values()]

    def _entry(self, battle: Listing) -> tuple[str, Action]:
        client, summary = self._client, battle.summary
        guest, text = client.server.guest, words.listing(battle, client.now)
        if battle.your_turn:
            # First, where a narrow terminal cannot cut it off.
            call, rest = words.turns(battle, client.now)[0], replace(battle, turns=())
            return f"{call} {words.listing(rest, client.now)}", partial(client.join, battle.log)
        if guest is not None and summary.outcome is None:
            if any(seat.guest == guest for seat in summary.seats):
                return f"Resume {text}", partial(client.join, battle.log)
            if battle.lobby and any(seat.free for seat in summary.seats):
                return f"Join   {text}", partial(client.join, battle.log)
        return f"Watch  {text}", partial(client.watch, battle.log)

    async def _show_paces(self) -> None:
        menu: list[Row] = [
            (f"{game.id}/{pace}", f"{game.name}, {pace}", partial(self._queue, game.id, pace))
            for game in self._client.server.rulesets
            for pace in get_args(RatedPace)
        ]
        self._at_top = False
        self._show("Queue for a rated battle (Esc goes back)", menu)

    async def _queue(self, ruleset: str, pace: RatedPace) -> Battle:
        self._search = get_current_worker()
        self._show("Waiting for an opponent (Esc leaves the queue)", [])
        try:
            return await self._client.queue(ruleset, pace)
        except WarlogError:
            await self._show_paces()
            raise

    async def _show_maps(
        self, ruleset: str, bot: str | None = None, lobby: bool = False
    ) -> Battle | None:
        create = partial(self._client.create, ruleset, fill=bot, lobby=lobby)
        try:
            catalog = await self._client.query(ruleset, "catalog")
        except Refused:
            catalog = {}
        menu: list[Row] = []
        # Where no scenario has roles, they stand in for the maps.
        if not catalog.get("scenarios") or any("roles" in one for one in catalog["scenarios"]):
            menu += [
                (one["id"], one["name"], partial(create, options={"map": one["id"]}))
                for one in catalog.get("maps", ())
            ]
        for one in catalog.get("scenarios", ()):
            start = partial(create, options={"scenario": one["id"]})
            roles = [role["name"] for role in one.get("roles", ())]
            menu += [
                (f"{one['id']}/{role}", f"{one['name']}, as {role}", partial(start, role=role))
                for role in roles
            ] or [(one["id"], one["name"], start)]
        if not menu:
            return await create()
        self._at_top = False
        self._show("Choose a map or scenario (Esc goes back)", menu)
        return None
