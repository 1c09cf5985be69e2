"""What follows a battle on its screen: chat, the offer of a rematch, and the way to it."""

from contextlib import suppress

from textual import work
from textual.message import Message
from textual.widgets import RichLog, Static

from warlog_client import Battle, Client, Postgame, Refused, WarlogError
from warlog_client.terminal import words
from warlog_client.terminal.names import Names
from warlog_engine.view import Line

HINT = "/rematch, /accept, /decline, /mute, /block, /report why"


class PostgameLine(Static):
    DEFAULT_CSS = "PostgameLine { display: none; background: $accent-muted; padding: 0 1; }"

    class Retold(Message):
        """Text has been removed from it."""

    class Entered(Message):
        def __init__(self, rematch: Battle) -> None:
            super().__init__()
            self.rematch = rematch

    def __init__(self, client: Client, battle: Battle, story: RichLog, names: Names) -> None:
        super().__init__(id="postgame")
        self._client, self._battle, self._story = client, battle, story
        self._names = names
        self._postgame: Postgame | None = None
        self._told = 0

    @property
    def has_rematch(self) -> bool:
        """There is one to go to, or this player may offer one."""
        if (postgame := self._postgame) is None:
            return False
        return bool(
            postgame.rematch or (postgame.seat is not None and not postgame.view.no_rematch)
        )

    @work
    async def follow(self) -> None:
        """Call it once the battle's own story has been told."""
        try:
            postgame = self._postgame = await self._client.postgame(self._battle)
            is_led = postgame.seat is not None and postgame.rematch is None
            self._draw(postgame)
            self._heed_removals(postgame)
            async for update in postgame.updates():
                self._tell(update.story)
                self._told += 1
                self._draw(postgame)
                if is_led and postgame.rematch:
                    await self.rematch()
                    break
        except WarlogError as error:
            self.notify(words.complaint(error), severity="warning", markup=False)

    def _tell(self, story: list[Line]) -> None:
        for line in story:
            self._story.write(words.story_line(self._names.line(line, self._battle.view.seats)))

    def retell(self) -> None:
        if (postgame := self._postgame) is not None:
            for update in postgame.history[: self._told]:
                self._tell(update.story)
            self._draw(postgame)

    @work
    async def _heed_removals(self, postgame: Postgame) -> None:
        with suppress(WarlogError):
            async for _ in postgame.removals():
                self.post_message(self.Retold())

    def _draw(self, postgame: Postgame) -> None:
        self.update(words.plain(text := _situation(postgame)))
        self.display = bool(text)
        self.screen.refresh_bindings()

    async def rematch(self) -> None:
        """Offer or accept it, or go to it if it is open."""
        postgame = await self._client.postgame(self._battle)
        if postgame.rematch is None:
            await (postgame.accept() if postgame.view.agreed else postgame.offer())
        else:
            enter = self._client.watch if postgame.seat is None else self._client.join
            self.post_message(self.Entered(await enter(postgame.rematch)))

    async def send(self, text: str) -> None:
        """What was typed in the chat box."""
        postgame = await self._client.postgame(self._battle)
        acts = {"/rematch": self.rematch, "/accept": postgame.accept, "/decline": postgame.decline}
        if not text.strip().startswith("/"):
            await postgame.chat(text)
        elif act := acts.get(text.strip().lower()):
            await act()
        else:
            raise Refused("unknown_command", f"Try {HINT}.")

    def on_unmount(self) -> None:
        # One connection may follow only so many logs.
        if self._postgame is not None:
            self.app.run_worker(self._client.leave(self._postgame), exit_on_error=False)


def _situation(postgame: Postgame) -> str:
    view, seat = postgame.view, postgame.seat
    if view.rematch:
        return f"There is a rematch. Press r to {'watch' if seat is None else 'go to'} it."
    if seat is None or not (view.agreed and view.awaited):
        return ""
    if seat in view.agreed:
        names = " and ".join(view.members[one].name for one in view.awaited)
        return f"Waiting for {names} to accept the rematch. In the chat, /decline takes it back."
    name = view.members[view.agreed[0]].name
    return f"{name} offers a rematch. Press r to accept, or type /decline in the chat."
