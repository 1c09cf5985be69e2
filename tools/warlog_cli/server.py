"""`serve`."""

import os
from contextlib import suppress
from ipaddress import ip_network
from typing import Annotated

import typer

from warlog_cli import console, durations
from warlog_cli.console import BadInput
from warlog_cli.stores import (
    DATA,
    Archive,
    Data,
    Redis,
    TrustRedis,
    UnsafeRedis,
    archive_url,
    redis_url,
)
from warlog_engine.text.strings import quoted


def _origins(values: list[str] | None) -> tuple[str, ...]:
    for origin in (origins := _items(values)):
        if "://" not in origin:
            raise BadInput(f"An origin is like https://club.example, not {quoted(origin)}.")
    return tuple(origins)


def _retention(text: str) -> int:
    if text.strip().lower() == "forever":
        return 0
    # Elsewhere 0 and `never` turn a timer off, but here they could mean the opposite.
    with suppress(BadInput):
        if seconds := durations.seconds(text, years=100):
            return seconds
    raise BadInput(f"Keep finished logs for a time, such as 90d, or forever: not {quoted(text)}.")


def _items(values: list[str] | None) -> list[str]:
    return [item for value in values or () for item in value.replace(",", " ").split()]


def _point_out_typos(settings: list[str]) -> None:
    from difflib import get_close_matches

    known = [name.upper() for name in settings]
    for name in (one.removeprefix("WARLOG_") for one in os.environ if one.startswith("WARLOG_")):
        if name not in known and (near := get_close_matches(name, known, 1, 0.8)):
            console.note(f"WARLOG_{name} is not a setting. Did you mean WARLOG_{near[0]}?")


def serve(
    context: typer.Context,
    host: Annotated[
        str | None, typer.Option(envvar="WARLOG_HOST", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int, typer.Option(envvar="WARLOG_PORT", min=0, max=65535, help="0 picks a free one.")
    ] = 8765,
    lan: Annotated[
        bool,
        typer.Option("--lan", envvar="WARLOG_LAN", help="Let in phones on the same network."),
    ] = False,
    public_url: Annotated[
        str | None,
        typer.Option(envvar="WARLOG_PUBLIC_URL", metavar="URL", help="What links begin with."),
    ] = None,
    data: Data = DATA,
    redis: Redis = None,
    archive: Archive = None,
    unsafe_redis: UnsafeRedis = False,
    trust_redis: TrustRedis = False,
    password: Annotated[
        str | None, typer.Option(envvar="WARLOG_PASSWORD", help="Every client must give it.")
    ] = None,
    no_password: Annotated[
        bool,
        typer.Option(
            "--no-password", envvar="WARLOG_NO_PASSWORD", help="Even if this store had one."
        ),
    ] = False,
    origin: Annotated[
        list[str] | None,
        typer.Option(
            envvar="WARLOG_ORIGIN", help="A web origin to allow besides the server's own."
        ),
    ] = None,
    proxy: Annotated[
        list[str] | None,
        typer.Option(
            envvar="WARLOG_PROXY", metavar="ADDRESS", help="Believe its X-Forwarded-For header."
        ),
    ] = None,
    abandon_after: Annotated[
        str,
        typer.Option(
            envvar="WARLOG_ABANDON_AFTER", metavar="TIME", help="Close a battle left this long."
        ),
    ] = "14d",
    keep_finished: Annotated[
        str,
        typer.Option(
            envvar="WARLOG_KEEP_FINISHED", metavar="TIME", help="Delete finished logs after this."
        ),
    ] = "forever",
    drain: Annotated[
        str,
        typer.Option(
            envvar="WARLOG_DRAIN",
            metavar="TIME",
            help="On stopping, send clients to other nodes over this time.",
        ),
    ] = "0s",
    web_push: Annotated[
        str | None,
        typer.Option(
            envvar="WARLOG_WEB_PUSH",
            metavar="EMAIL",
            help="Tell closed browsers of their turns. Push services get this address of yours.",
        ),
    ] = None,
    push_service: Annotated[
        list[str] | None,
        typer.Option(
            envvar="WARLOG_PUSH_SERVICE",
            metavar="ORIGIN",
            help="A push service to allow besides those of the browsers' makers.",
        ),
    ] = None,
    webhook: Annotated[
        list[str] | None,
        typer.Option(
            envvar="WARLOG_WEBHOOK", metavar="URL", help="Post public battles and rounds there."
        ),
    ] = None,
    limit: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Set a limit, such as max_connections=500."),
    ] = None,
    log_json: Annotated[
        bool, typer.Option("--log-json", envvar="WARLOG_LOG_JSON", help="Log as JSON lines.")
    ] = False,
) -> None:
    """Run a server until it is interrupted."""
    from msgspec.structs import asdict

    from warlog_client.browser.site import web_client
    from warlog_server import app, network
    from warlog_server.diagnostics import configure_logging
    from warlog_server.notifications import addresses
    from warlog_server.settings import Settings, read_limits

    def announce(server: app.Server) -> None:
        console.say(
            [
                f"warlog is listening on {server.url}",
                f"Signing key: {server.signer.public_key}",
                f"Password: {'required' if password else 'none'}",
                f"In a terminal: warlog play --server ws{server.page.removeprefix('http')}",
                f"To play, open {server.page}",
            ]
        )
        if lan:
            console.show_qr_code(server.page)
            for other in hosts[1:]:
                console.say([f"If phones cannot open it, start again with --lan --host {other}"])

    if push_service and not web_push:
        raise BadInput("--push-service does nothing without --web-push EMAIL.")
    if password and no_password:
        raise BadInput("Give a password or --no-password, but not both.")
    try:
        hosts = network.lan_hosts(host) if lan else []
        address = network.public_url(public_url) if public_url else None
        limits = read_limits(limit or (), os.environ)
        proxies = tuple(ip_network(address, strict=False) for address in _items(proxy))
        contact = addresses.contact(web_push) if web_push else None
        push_services = tuple(map(addresses.push_service, _items(push_service)))
        webhooks = addresses.webhooks(webhook or [])
    except ValueError as error:
        raise BadInput(f"{str(error).rstrip('.')}.") from error
    settings = Settings(
        host=host or (network.EVERY_INTERFACE if lan else "127.0.0.1"),
        public_url=address,
        lan_host=hosts[0] if hosts and not address else None,
        port=port,
        data=data,
        redis=redis_url(context, redis),
        archive=archive_url(context, archive),
        unsafe_redis=unsafe_redis,
        trust_redis=trust_redis,
        origins=_origins(origin),
        proxies=proxies,
        password=password or None,
        no_password=no_password,
        abandon_seconds=durations.seconds(abandon_after),
        keep_finished_seconds=_retention(keep_finished),
        drain_seconds=durations.seconds(drain),
        web_push=contact,
        push_services=push_services,
        webhooks=webhooks,
        **asdict(limits),
    )
    configure_logging(as_json=log_json)
    _point_out_typos([*asdict(limits), *context.params])
    try:
        app.run(app.serve_until_signalled(settings, web_client, announce))
    except app.CannotStart as error:
        raise BadInput(str(error)) from error
