"""The commands and options that `warlog tournament` and `warlog campaign` have alike."""

from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Generic, Literal

import typer

from warlog_cli import battles, console, lobby
from warlog_cli.console import AsJson, BadInput, Name, Password, Server
from warlog_cli.links import H, Link, Other, Reason, Visits, address, dial, number_of, tell

if TYPE_CHECKING:
    from warlog_client import Battle, Campaign, Client, Invitation, Tournament
    from warlog_protocol.messages import Export

Lobby = Annotated[bool, typer.Option("--open", help="Anyone may sign up, with no link.")]
Visibility = Annotated[
    Literal["public", "unlisted"], typer.Option(help="If unlisted, only its id or a link finds it.")
]
Entering = Annotated[str, typer.Argument(metavar="NAME", help="As others will see it.")]
QrCodes = Annotated[bool, typer.Option("--qr", help="With a QR code.")]
Verdict = Annotated[
    Literal["stands", "adjusted", "awarded"] | None,
    typer.Argument(metavar="VERDICT", help="With none, see the audit."),
]
Piece = Annotated[str, typer.Option(help="If adjusted in play: its id, such as R1.")]
Health = Annotated[int, typer.Option(help="What that piece gains, or with a minus loses.")]
Gift = Annotated[
    str | None, typer.Option(metavar="TIME", help="If adjusted in play: for whoever raised it.")
]

_LABELS = {
    "organiser": "Organiser (keep it safe)",
    "referee": "Referees",
    "sign_up": "Sign-up",
    "spectators": "Spectators",
}
_SHARED: dict[str, Literal["organiser", "referee", "sign_up"]] = {
    "organiser": "organiser",
    "referee": "referee",
    "referees": "referee",
    "sign-up": "sign_up",
    "sign_up": "sign_up",
}


def _show(label: str, link: "Invitation", qr: bool) -> None:
    console.say([f"{label}: {link}"])
    if qr:
        console.show_qr_code(str(link))


def show_link(label: str, link: "Invitation", qr: bool, as_json: bool) -> None:
    if as_json:
        console.say_json({"link": str(link)})
    else:
        _show(label, link, qr)


async def announce(made: "Tournament | Campaign", as_json: bool) -> None:
    links = await made.links()
    shown = dict(
        zip(_LABELS, (made.own_link, links.referee, links.sign_up, made.link), strict=True)
    )
    if as_json:
        console.say_json({"id": made.id} | {who: str(one) for who, one in shown.items()})
    else:
        console.say(f"{_LABELS[who]}: {link}" for who, link in shown.items())


class Commands(Generic[H]):
    def __init__(self, visit: Visits[H]) -> None:
        self._visit: Visits[H] = visit

    def add_to(self, app: typer.Typer) -> None:
        app.command()(self.links)
        app.command()(self.reissue)
        lobby.add_to(app, self._visit.kind)

    def links(
        self,
        link: Link,
        entrant: Other = None,
        qr: QrCodes = False,
        server: Server = "",
        password: Password = None,
        as_json: AsJson = False,
    ) -> None:
        """Print the links to hand out, or one entrant's."""

        async def act(host: H) -> None:
            found, only = await host.links(), number_of(host, entrant)
            shared = {"referee": found.referee, "sign_up": found.sign_up, "spectators": host.link}
            shared = {} if only else shared
            personal = {
                one.name: found.entrants[one.number]
                for one in host.view.entrants.values()
                if only in (None, one.number) and one.number in found.entrants
            }
            if as_json:
                texts = {name: str(one) for name, one in personal.items()}
                console.say_json({who: str(it) for who, it in shared.items()} | {"entrants": texts})
                return
            for who, one in shared.items():
                _show(_LABELS[who], one, qr)
            for name, one in personal.items():
                _show(f"For {name}", one, qr)

        self._visit(link, server, password, act)

    def reissue(
        self,
        link: Link,
        whose: Annotated[
            str, typer.Argument(metavar="WHOSE", help="An entrant, sign-up, referee or organiser.")
        ],
        reason: Reason = "",
        qr: QrCodes = False,
        name: Name = None,
        server: Server = "",
        password: Password = None,
        as_json: AsJson = False,
    ) -> None:
        """Replace a link. The old one stops working, and its device loses the seat.

        The organiser's is replaced under the --name and --server that created it, and then a bare
        id will do.
        """
        from warlog_client import Invitation, lookup

        shared = _SHARED.get(whose.lower())

        async def act(host: H) -> None:
            new = await host.reissue(shared or lookup.entrant(host.view, whose), reason)
            if not as_json:
                tell(host, host.number)
            show_link("New link", new, qr, as_json)

        if shared == "organiser":
            bare = Invitation.parse(link).log
            self._visit(bare, address(link, server), password, act, console.user(name))
        else:
            self._visit(link, server, password, act)

    def sign_up(
        self,
        link: str,
        name: str,
        join: Callable[["Client"], Awaitable[H]],
        server: str,
        password: str | None,
    ) -> "Invitation":
        async def run() -> "Invitation":
            async with dial(address(link, server), password, name) as client:
                return (await join(client)).own_link

        return console.run_online(run())

    def play(
        self,
        link: str,
        sit: Callable[[H], Awaitable["Battle"]],
        afterwards: str,
        server: str,
        password: str | None,
    ) -> None:
        from warlog_client.terminal.app import run_terminal

        async def own_name(host: H) -> str:
            """As a guest's name, it keeps two entrants at one computer apart."""
            if host.entrant is None:
                raise BadInput("To play, give your personal link.")
            return host.view.name(host.entrant)

        async def enter(client: "Client") -> "Battle":
            return await sit(await self._visit.enter(client, link))

        battles.need_terminal()
        name = self._visit(link, server, password, own_name)
        played = console.run_online(run_terminal(address(link, server), name, enter, password))
        if played is not None and played.view.outcome is not None:
            console.say([played.view.outcome.text, afterwards])
        else:
            console.say(["To resume, give the same command."])

    def export(
        self,
        link: str,
        out: Path | None,
        kinds: Mapping[str, "Export"],
        server: str,
        password: str | None,
    ) -> None:
        out = out or console.file_for(link, ".zip")
        if (what := kinds.get(out.suffix.lower())) is None:
            *most, last = kinds
            raise BadInput(f"Name a {', '.join(most)} or {last} file, not {out}.")
        console.check_writable(out)
        console.save(out, self._visit(link, server, password, lambda host: host.export(what)))
        console.note(f"Saved {out}.")
