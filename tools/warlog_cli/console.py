"""What every command shares: output, failure, and common options."""

import getpass
import json
import os
import re
import sys
from collections.abc import Coroutine, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TextIO, TypeVar

import typer

from warlog_engine.text.strings import printable, quoted

if TYPE_CHECKING:
    from warlog_client import Refused

T = TypeVar("T")

DEFAULT_RULESET = "damn"
_BROKEN_PIPE = 141
_HINTS = {
    "password_required": " Give it with --password, or set WARLOG_PASSWORD and WARLOG_SERVER.",
    "wrong_game": " Use --ruleset.",
    "reason_required": " Use --reason.",
    "scores_disagree": " Use --scores, or --despite-scores.",
}


def _address(server: str) -> str:
    """That of the server's page will do."""
    from warlog_client.client import DEFAULT_SERVER

    return re.sub("^http(?=s?://)", "ws", server) or DEFAULT_SERVER


def _is_same_server(one: str, other: str) -> bool:
    def plain(url: str) -> str:
        return re.sub(r"//localhost(?=:|$)", "//127.0.0.1", _address(url.lower().rstrip("/")))

    return plain(one) == plain(other)


def _password(context: typer.Context, password: str | None) -> str | None:
    """WARLOG_PASSWORD is for the user's own server, and not for whichever one a link names."""
    if getattr(context.get_parameter_source("password"), "name", "") != "ENVIRONMENT":
        return password
    from warlog_protocol.links import server_of

    # What was typed has been read by now, since it comes before any variable.
    given, link = (context.params.get(name) or "" for name in ("server", "link"))
    links = context.params.get("links") or [link or context.params.get("battle") or ""]
    target = server_of(links) or given
    return password if _is_same_server(target, os.environ.get("WARLOG_SERVER") or given) else None


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Server = Annotated[
    str,
    typer.Option(
        envvar="WARLOG_SERVER",
        metavar="URL",
        callback=_address,
        help="ws://HOST:PORT. [default: where a plain `warlog serve` listens]",
    ),
]
Name = Annotated[
    str | None,
    typer.Option(envvar="WARLOG_NAME", help="Each name is a guest. [default: your login name]"),
]
Title = Annotated[str, typer.Option(help="For the lobby.")]
Password = Annotated[
    str | None,
    typer.Option(envvar="WARLOG_PASSWORD", callback=_password, help="If the server has one."),
]
Witness = Annotated[
    Literal["present", "required"] | None,
    typer.Option(
        help="If required, a roll waits for each player, on their clock. [default: present]"
    ),
]
Ruleset = Annotated[str, typer.Option(help="The game, such as damn or penance.")]
Map = Annotated[str | None, typer.Option("--map", help="From `warlog catalog`, or a file.")]
Scenario = Annotated[str | None, typer.Option(help="From `warlog catalog`, or a file.")]
Pack = Annotated[Path | None, typer.Option(metavar="FILE", help="A homebrew pack.")]
BattleOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A battle option, such as rounds=6."),
]


class BadInput(Exception):
    """One sentence for the user, and exit code 2. Any more arguments are a file's faults."""


def is_interactive() -> bool:
    """Whether there is somebody to ask."""
    return sys.stdin is not None and sys.stdin.isatty()


def user(name: str | None) -> str:
    return getpass.getuser() if name is None else name


def signing_key(typed: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", key := typed.strip().lower()):
        raise BadInput("A key is 64 hex digits, as `warlog serve` prints it.")
    return key


def _print(line: str, stream: TextIO) -> bool:
    """False if the reader has gone, as `head` does."""
    try:
        print(line, file=stream, flush=True)
    except BrokenPipeError:
        # Otherwise Python would fail again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return False
    return True


def say(lines: Iterable[str]) -> None:
    for line in lines:
        if not _print(printable(line), sys.stdout):
            # Not 1, which would say that a log is invalid.
            raise typer.Exit(_BROKEN_PIPE)


def note(line: str) -> None:
    _print(printable(line), sys.stderr)


def show_qr_code(text: str) -> None:
    import io

    import segno
    from rich.console import Console

    drawn = io.StringIO()
    segno.make_qr(text).terminal(drawn, compact=True, border=2)
    # The blocks stand for the light squares, so they must be light on any terminal.
    Console().print(drawn.getvalue(), style="bright_white on black", end="", soft_wrap=True)


def say_json(value: object) -> None:
    import msgspec

    # The standard encoder escapes all but ASCII, so the text passes through `say` unchanged.
    say([json.dumps(msgspec.to_builtins(value))])


def report(value: object, lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        say_json(value)
    else:
        say(lines)


def file_for(link: str, suffix: str) -> Path:
    from warlog_client import Invitation

    return Path("".join(filter(str.isalnum, Invitation.parse(link).log)) + suffix)


def check_writable(path: Path) -> None:
    """Before long work, which would otherwise be lost."""
    if path.is_dir() or not path.parent.is_dir():
        raise BadInput(f"Cannot write {path}: give a file name in a folder that exists.")


def save(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from error


def read_text(file: Path) -> str:
    from warlog_client import files
    from warlog_engine.vocabulary import Refused

    try:
        return files.read_text(file)
    except Refused as error:
        raise BadInput(str(error)) from error


def is_a_path(value: str) -> bool:
    """No id has a dot or a slash, so `./name` is always a file."""
    return bool(set(value) & {".", "/", os.sep})


def id_or_text(value: str) -> str:
    # The line break marks it as a file's text, however short.
    return read_text(Path(value)) + "\n" if is_a_path(value) else value


def with_pack(pack: Path | None) -> dict[str, Any]:
    """For a query or a battle's options."""
    return {} if pack is None else {"pack": read_text(pack)}


def battle_options(
    pairs: list[str] | None, pack: Path | None = None, **named: str | None
) -> dict[str, Any]:
    """A value is read as JSON if it is JSON, and otherwise as text."""
    options: dict[str, Any] = {
        name: id_or_text(value) for name, value in named.items() if value is not None
    }
    for pair in pairs or ():
        name, found, value = pair.partition("=")
        if not found:
            raise BadInput(f"An option is NAME=VALUE, not {quoted(pair)}.")
        try:
            options[name.strip()] = json.loads(value)
        except (ValueError, RecursionError):
            may_be_a_file = name.strip() in ("scenario", "map", "pack")
            options[name.strip()] = id_or_text(value.strip()) if may_be_a_file else value.strip()
    return options | with_pack(pack)


def run_online(work: Coroutine[object, object, T]) -> T:
    import asyncio

    from warlog_client import Refused, Tampered, WarlogError

    try:
        return asyncio.run(work)
    except Tampered as error:
        note(str(error))
        raise typer.Exit(1) from error
    except Refused as refusal:
        raise bad_input(refusal) from refusal
    except WarlogError as error:
        is_away = isinstance(error.__cause__, ConnectionRefusedError)
        raise BadInput(f"{error}{' `warlog serve` starts one.' * is_away}") from error


def bad_input(refusal: "Refused") -> BadInput:
    first, *faults = refusal.lines
    return BadInput(first + _HINTS.get(refusal.code, ""), *faults)
