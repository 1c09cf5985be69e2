"""A battle on screen, for a player or a spectator."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Footer, Input, OptionList, RichLog, Static

from warlog_client import Battle, Client, Refused, WarlogError
from warlog_client.terminal import chat_commands, clocks, postgame, protection, words
from warlog_client.terminal.board import BoardView
from warlog_client.terminal.names import Names
from warlog_client.terminal.orders import Orders
from warlog_client.terminal.screen import WorkingScreen
from warlog_client.terminal.text_screen import TextScreen
from warlog_engine.text.strings import counted, printable
from warlog_engine.view import REFEREE, View
from warlog_replay import audit, logfile, wording

_INVITING = (
    "A friend on this machine needs a --name of their own. "
    "In the chat, /bots fills seats and /cancel calls the battle off."
)
_PRESENCE_SECONDS = 4
_WARNINGS_SHOWN = 3


class BattleScreen(WorkingScreen[Battle | None]):
    DEFAULT_CSS = """
    BattleScreen #banner { background: $panel; padding: 0 1; }
    BattleScreen #invitation { background: $accent-muted; padding: 0 1; }
    BattleScreen #warnings { background: $error; padding: 0 1; }
    BattleScreen #table { width: 1fr; }
    BattleScreen BoardView { height: auto; max-height: 65%; scrollbar-size: 1 1; overflow: auto; }
    BattleScreen #inspect { height: 3; }
    BattleScreen RichLog { height: 1fr; scrollbar-size: 1 1; overflow-x: hidden; }
    BattleScreen #side { width: 36%; min-width: 32; padding: 0 1; scrollbar-size: 1 1; }
    BattleScreen #status, BattleScreen #cards, BattleScreen #abilities { margin-bottom: 1; }
    BattleScreen Orders, BattleScreen #mission { margin-bottom: 1; }
    BattleScreen #key { margin-top: 1; }
    BattleScreen #chat { display: none; }
    """
    AUTO_FOCUS = "BoardView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back"),
        # With priority it acts at once, so that the keys typed after it reach the chat box.
        Binding("c", "chat", "Chat", priority=True),
        Binding("a", "audit", "Audit", priority=True),
        Binding("x", "concede", "Concede"),
        Binding("r", "rematch", "Rematch"),
        Binding("p", "piles", "Piles"),
        Binding("m", "mission", "Mission"),
        Binding("s", "save", "Save"),
        Binding("l", "dismiss", "Lobby"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, client: Client, battle: Battle) -> None:
        super().__init__()
        self._client, self._battle = client, battle
        self._names = Names(client)
        self._board = BoardView(battle.view)
        self.orders = Orders(battle, self._board)
        self._pieces = battle.view.pieces
        self._invitations = words.invitations(battle.view, battle.invitations)
        self._piles, self._briefing = not battle.view.board.rows, False
        self._absent: list[int] = []
        self._now = battle.now
        """It stands still while cut off, since an outage is charged to no clock."""
        self._offer = battle.view.offer
        """That which stood when the chat box was opened."""
        self._told = 0
        """How much of the battle's history is in the story."""
        self._story = RichLog(wrap=True, min_width=20, max_lines=5000)
        self._postgame = postgame.PostgameLine(client, battle, self._story, self._names)
        self._chat = Input(
            placeholder=f"Chat, for the log; or {chat_commands.hint(battle.seat)}",
            id="chat",
        )

    def compose(self) -> ComposeResult:
        yield Static(id="banner")
        yield Static(id="warnings")
        yield Static(id="invitation")
        yield self._postgame
        with Horizontal():
            with Vertical(id="table"):
                yield from (self._board, Static(id="inspect"), self._story, self._chat)
            with VerticalScroll(id="side"):
                yield self.orders
                for name in ("mission", "abilities", "status", "cards", "roster", "key"):
                    yield Static(id=name)
        yield Footer()

    def on_mount(self) -> None:
        self._draw()
        self._follow()
        self._heed_removals()
        self.set_interval(0.5, self._draw_banner)
        self._watch_presence()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "piles":
            return bool(self._battle.view.zones)
        if action == "mission":
            return self._battle.view.mission is not None
        if action == "concede" and self._battle.seat == REFEREE:
            return False
        if action in ("chat", "audit") and isinstance(self.focused, Input):
            return False
        if action == "back" and self._chat.display:
            return True
        if action == "rematch":
            return self._postgame.has_rematch
        if action == "chat":
            return self._battle.can_cancel or self._battle.seat is not None
        playing = self._battle.seat is not None and self._battle.view.outcome is None
        return playing or action not in ("back", "concede")

    @work
    async def _follow(self) -> None:
        try:
            async for update in self._battle.updates():
                await self._names.learn(self._battle.view.seats)
                self._tell(self._told)
                self._told += 1
                if update.number == self._battle.number:
                    self._draw()
        except WarlogError as error:
            self.app.exit(error)
        else:
            self._chat.placeholder = f"Chat, kept beside the log; or {postgame.HINT}"
            self._postgame.follow()

    def _tell(self, index: int) -> None:
        battle = self._battle
        for line in words.story(battle, battle.history[index]):
            self._story.write(words.story_line(self._names.line(line, battle.view.seats)))

    @work
    async def _heed_removals(self) -> None:
        with suppress(WarlogError):
            async for _ in self._battle.removals():
                self.on_postgame_line_retold()

    def on_postgame_line_retold(self) -> None:
        self._story.clear()
        for index in range(self._told):
            self._tell(index)
        self._postgame.retell()
        self._draw()

    @work
    async def _watch_presence(self) -> None:
        # Whatever stops this is reported by `_follow`.
        with suppress(WarlogError):
            while self._battle.seat is not None and self._battle.view.outcome is None:
                self._absent = await self._battle.absent()
                self._set("status", words.status(self._names.view(self._battle.view), self._absent))
                await asyncio.sleep(_PRESENCE_SECONDS)

    def _set(self, widget: str, text: Text) -> None:
        static = self.query_one(f"#{widget}", Static)
        static.update(text)
        static.display = bool(text)

    def _draw(self) -> None:
        view = self._battle.view
        self._board.show(view)
        self._follow_the_action(view)
        self._set("status", words.status(self._names.view(view), self._absent))
        self._set("mission", words.mission(view, in_full=self._briefing))
        self._set("cards", words.cards(view, piles=self._piles))
        self._set("roster", words.roster(view))
        warnings = self._battle.warnings[-_WARNINGS_SHOWN:]
        self._set("warnings", words.lines([words.plain(line.text) for line in warnings]))
        own = f"Your key's fingerprint: {self._client.fingerprint}"
        self._set("key", words.plain(own * (view.seat not in (None, REFEREE)), "dim"))
        links = [*map(words.plain, self._invitations)]
        hint = words.plain(_INVITING, "dim")
        banner = [*links, hint] if links and view.status == "open" else []
        if self._battle.link.code and view.seat is not None:
            banner.append(words.plain(f"Private. To let someone watch: {self._battle.link}"))
        self._set("invitation", words.lines(banner))
        self._draw_banner()
        self._draw_inspection()
        self.orders.follow_view()
        self.refresh_bindings()

    def _follow_the_action(self, view: View) -> None:
        before, self._pieces = self._pieces, view.pieces
        for name, piece in view.pieces.items() if self.orders.choice is None else ():
            was = before.get(name, piece)
            if piece.cell and (piece.cell, piece.health) != (was.cell, was.health):
                self._board.point_at(piece.cell)
                return

    def on_resize(self) -> None:
        self._story.scroll_end(animate=False)

    def _draw_banner(self) -> None:
        battle = self._battle
        checked = f"{counted(battle.rolls_checked, 'roll')} checked"
        checked += " (provisional)" if battle.view.outcome is None else ", sealed"
        state = checked if self._client.connected else "RECONNECTING"
        self._now = battle.now if self._client.connected else self._now
        times = " · ".join(clocks.situation(battle.view, self._now))
        lines = (f"{battle.view.title} · {battle.id} · {state}", times)
        self._set("banner", words.lines([words.plain(line) for line in lines if line]))

    def _draw_inspection(self) -> None:
        cell = self._board.cursor
        view, piece = self._battle.view, self._board.piece_at(cell)
        self._set("inspect", words.inspect(view, cell, piece))
        self._set("abilities", words.abilities(view, piece))

    def on_board_view_pointed(self) -> None:
        self._draw_inspection()
        self.orders.point_on_board()

    def on_board_view_picked(self) -> None:
        self.orders.pick_on_board()

    def action_back(self) -> None:
        if self._chat.display:
            self._chat.clear()
            self._close_chat()
        else:
            self.orders.back()

    def action_piles(self) -> None:
        self._piles = not self._piles
        self._draw()

    def action_mission(self) -> None:
        self._briefing = not self._briefing
        self._draw()

    def action_concede(self) -> None:
        self.orders.offer_concession()

    @work
    async def action_rematch(self) -> None:
        try:
            await self._postgame.rematch()
        except WarlogError as error:
            self.notify(words.complaint(error), severity="warning", markup=False)

    def on_postgame_line_entered(self, event: postgame.PostgameLine.Entered) -> None:
        # The audit may be open above this screen.
        self.pop_until_active()
        self.dismiss(event.rematch)

    def action_chat(self) -> None:
        # What was refused is still there: typing replaces it, and an arrow keeps it for mending.
        self._open_chat(is_selected=True)

    def action_audit(self) -> None:
        self._chat.value = chat_commands.AUDIT
        self._chat.cursor_position = len(chat_commands.AUDIT)
        self._open_chat(is_selected=False)

    def _open_chat(self, *, is_selected: bool) -> None:
        self._chat.display, self._chat.select_on_focus = True, is_selected
        self._offer = self._battle.view.offer
        self.set_focus(self._chat)

    async def _explain(self, number: int) -> None:
        """From the log itself, as `warlog audit` does."""
        file = await self._client.download(self._battle.id)
        found = await asyncio.to_thread(lambda: audit.audit(logfile.load(file)))
        if number > len(found.rolls):
            raise Refused(
                "unknown_roll", f"There is no roll {number}, of {len(found.rolls)} so far."
            )
        roll = found.rolls[number - 1] if number else None
        told = wording.roll_in_words(found, roll) if roll else wording.audit_in_words(found)
        self.app.push_screen(TextScreen(told))

    def _close_chat(self) -> None:
        self._chat.display = False
        listed = self.orders.query_one(OptionList)
        self.set_focus(listed if listed.option_count else self._board)

    @work
    async def on_input_submitted(self, event: Input.Submitted) -> None:
        self._chat.clear()
        self._close_chat()
        try:
            if (roll := chat_commands.roll_to_audit(event.value)) is not None:
                await self._explain(roll)
            elif told := await protection.obey(self._client, self._battle, event.value):
                self.notify(told, markup=False)
            elif event.value.strip() and self._battle.view.outcome is not None:
                await self._postgame.send(event.value)
            elif event.value.strip():
                seat, offer = self._battle.seat, self._offer or self._battle.view.offer
                await self._battle.send(chat_commands.command(event.value, seat, offer))
        except WarlogError as error:
            self._chat.value = event.value
            self.notify(printable(str(error)), severity="warning", markup=False)

    @work
    async def action_save(self) -> None:
        stem = "".join(filter(str.isalnum, self._battle.id))
        try:
            # Receipts are evidence, so each has its own file.
            receipt = await self._battle.receipt()
            kept = Path(f"{stem}-{receipt.number}.receipt.json")
            kept.write_bytes(receipt.to_json())
            Path(f"{stem}.warlog").write_bytes(await self._client.download(self._battle.id))
        except (WarlogError, OSError) as error:
            self.notify(printable(str(error)), severity="error", markup=False)
        else:
            self.notify(
                f"Saved. To check them: warlog verify {stem}.warlog --receipt {kept}",
                timeout=15,
                markup=False,
            )
