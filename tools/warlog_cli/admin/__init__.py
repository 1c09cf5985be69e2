"""`warlog admin`: the commands of a server's operator."""

import typer

from warlog_cli.admin import acting, link, reading

app = typer.Typer(help="Run a public server: reports, bans and removals.", no_args_is_help=True)
app.command()(link.link)
for command in (
    *(reading.reports, reading.battles, reading.guests, reading.texts, reading.log),
    *(acting.close, acting.redact, acting.mute, acting.ban),
    *(acting.hide, acting.delete, acting.erase),
):
    app.command()(link.as_operator(command))
