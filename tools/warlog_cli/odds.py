"""`odds`, with a command for each game. Its own flags are fields of that game's queries."""

from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput
from warlog_cli.queries import query
from warlog_engine.text.strings import listed

if TYPE_CHECKING:
    from warlog_engine.contract import WithOdds

_STANDS = "How it stands, such as terrain=forest."
_TYPES = {"boolean": bool, "integer": int, "string": str, "array": list[str], "object": list[str]}


class _Games(TyperGroup):
    """Loading the rulesets is slow, so it waits until `odds` is used."""

    def list_commands(self, ctx: object) -> list[str]:
        from warlog_engine.contract import WithOdds
        from warlog_engine.registry import rulesets

        for id, game in rulesets().items():
            if isinstance(game, WithOdds) and id not in self.commands:
                self.add_command(_command(id, game))
        return list(self.commands)

    def get_command(self, ctx: object, cmd_name: str) -> Any:
        return self.commands[cmd_name] if cmd_name in self.list_commands(ctx) else None


app = typer.Typer(cls=_Games, help="Give the exact odds of an attack.", no_args_is_help=True)


def _flag(name: str, field: dict[str, Any]) -> Parameter:
    """From a field's JSON Schema. A flag that may be repeated is named in the singular."""
    kind = field.get("type", "string")
    option = typer.Option(
        field.get("default") if kind in ("boolean", "string") else None,
        f"--{name.removesuffix('s') if kind in ('array', 'object') else name}",
        metavar="NAME=VALUE" if kind == "object" else None,
        min=field.get("minimum"),
        max=field.get("maximum"),
        help=field["description"],
    )
    return Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=_TYPES[kind])


def _command(ruleset: str, game: "WithOdds") -> Any:
    from msgspec.json import schema_components

    from warlog_lab import odds

    schemas = schema_components(game.odds_queries)[1]
    attack, party, pools = (schemas[kind.__name__] for kind in game.odds_queries)
    (piece, described), *_ = party["properties"].items()

    def side(name: str, pairs: list[str] | None) -> dict[str, Any]:
        fields = console.battle_options(pairs)
        for key, value in fields.items():
            if isinstance(value, str) and party["properties"].get(key, {}).get("type") == "array":
                fields[key] = [part.strip() for part in value.split(",")]
        return fields | {piece: name}

    def run(
        attacker: Annotated[
            str | None, typer.Argument(metavar="ATTACKER", help=described["description"])
        ] = None,
        target: Annotated[str | None, typer.Argument(metavar="TARGET")] = None,
        using: Annotated[str | None, typer.Option(help="A weapon, an ability or a card.")] = None,
        distance: Annotated[int, typer.Option(min=1, help="1 is next to it.")] = 1,
        of_attacker: Annotated[
            list[str] | None, typer.Option("--attacker", metavar="NAME=VALUE", help=_STANDS)
        ] = None,
        of_target: Annotated[
            list[str] | None, typer.Option("--target", metavar="NAME=VALUE", help="The same.")
        ] = None,
        pack: console.Pack = None,
        as_json: AsJson = False,
        **flags: Any,
    ) -> None:
        asked = {name: value for name, value in flags.items() if value is not None}
        bare = {name: value for name, value in asked.items() if name in pools["properties"]}
        if attacker is None and bare.keys() >= set(pools["required"]):
            answer = query(ruleset, "odds", bare)
            return console.report(answer, odds.pools_as_text(answer), as_json)
        if attacker is None or target is None or bare:
            others = listed(f"--{name}" for name in pools["properties"])
            raise BadInput(f"Name an attacker and a target, or else give {others}.")
        for name, value in asked.items():
            if attack["properties"][name].get("type") == "object":
                asked[name] = console.battle_options(value)
        asked |= {"attacker": side(attacker, of_attacker), "target": side(target, of_target)}
        asked |= console.with_pack(pack)
        answer = query(ruleset, "attack_odds", asked | {"using": using, "distance": distance})
        return console.report(answer, odds.attack_as_text(answer), as_json)

    *shared, _ = signature(run).parameters.values()
    fields = attack["properties"] | pools["properties"]
    own = [_flag(name, field) for name, field in fields.items() if "description" in field]
    # Typer takes a command's parameters from its signature.
    vars(run)["__signature__"] = Signature([*shared, *own])
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    single.command(ruleset, help=attack["description"])(run)
    return typer.main.get_command(single)
