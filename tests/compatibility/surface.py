"""What programs may rely on: the SDK, a ruleset's toolkit, the command line and the messages.

Each is a map from a thing to facts about it. A fact that begins with NEEDS is a demand on the
caller, so gaining one is a break. For any other, losing it is.
"""

import dis
import inspect
import json
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import msgspec
import typer

import warlog_client
from warlog_cli.main import app
from warlog_server.connections.pages import _schema

FROZEN = Path(__file__).with_name("surfaces")
NEEDS = "needs "
_ALSO_PUBLIC = {
    "warlog_client.hosted": "Links",
    "warlog_engine.basics": "BasicRuleset",
    "warlog_engine.choices": "Choice NamedPool Odds Option Upload random_bot",
    "warlog_engine.contract": "Explanation Listed Prompt Showing",
    "warlog_engine.damn.bots": "searching_bot sensible_bot",
    "warlog_engine.penance.bots": "searching_bot sensible_bot",
    "warlog_engine.play": "Play",
    "warlog_engine.view": "Area Board CardFace CardZone Outcome Owed Panel Piece Presentation "
    "Scene Seat Terrain View OMNISCIENT SIDE_NAMES apply_patch",
    "warlog_engine.vocabulary": "Command Data Event Refusal Rolled",
}


def breaks(frozen, current):
    found = [f"{thing} is gone" for thing in frozen if thing not in current]
    for thing in frozen.keys() & current.keys():
        old, new = set(frozen[thing]), set(current[thing])
        found += [f"{thing} has lost `{fact}`" for fact in old - new if not fact.startswith(NEEDS)]
        found += [f"{thing} now {fact}" for fact in new - old if fact.startswith(NEEDS)]
    return sorted(found)


def _call(function):
    facts = ["async"] * inspect.iscoroutinefunction(function)
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            facts.append(one.kind.description)
        elif one.name != "self":
            facts.append(one.name if one.kind is one.KEYWORD_ONLY else f"{place}: {one.name}")
            facts += [NEEDS + one.name] * (one.default is one.empty)
    return facts


def _members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("warlog_")]
    names = {name for base in ours for name in vars(base)}
    for init in (vars(base).get("__init__") for base in ours):
        steps = dis.get_instructions(init) if inspect.isfunction(init) else ()
        names |= {step.argval for step in steps if step.opname == "STORE_ATTR"}
    return sorted(name for name in names if not name.startswith("_"))


def _described(name, value):
    if not inspect.isclass(value):
        return {name: _call(value) if inspect.isfunction(value) else []}
    found = {name: _members(value)}
    for member in found[name]:
        if inspect.isroutine(method := getattr(value, member, None)):
            found[f"{name}.{member}"] = _call(method)
    if issubclass(value, msgspec.Struct):
        found[f"{name}()"] = _call(value)
    found[name] += [f"is {base.__name__}" for base in value.__mro__[1:] if base in _ERRORS]
    return found


_ERRORS = (warlog_client.WarlogError, Exception)


def python():
    found = {}
    for module, names in {"warlog_client": " ".join(warlog_client.__all__), **_ALSO_PUBLIC}.items():
        for name in names.split():
            found |= _described(f"{module}.{name}", getattr(import_module(module), name))
    return found


def command_line(command=None, name="warlog"):
    command = command or typer.main.get_command(app)
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    facts = []
    for one in command.params:
        names = [f"argument {arguments.index(one) + 1}"] if one in arguments else one.opts
        is_flag = getattr(one, "is_flag", False)
        facts += [each if is_flag else f"{each} VALUE" for each in (*names, *one.secondary_opts)]
        facts += [f"many {names[0]}"] * (one.multiple or one.nargs == -1)
        facts += [NEEDS + names[0]] * one.required
        facts += [f"${one.envvar}"] * bool(one.envvar)
    found = {name: facts}
    for word in command.list_commands(None) if hasattr(command, "commands") else ():
        found |= command_line(command.get_command(None, word), f"{name} {word}")
    return found


def _shapes(schema, name_of):
    """Each form that a value may take."""
    if "$ref" in schema:
        return [name_of(schema["$ref"])]
    if "anyOf" in schema:
        return [shape for one in schema["anyOf"] for shape in _shapes(one, name_of)]
    if "enum" in schema:
        return list(map(json.dumps, schema["enum"]))
    if "prefixItems" in schema:
        return [f"[{', '.join('|'.join(_shapes(one, name_of)) for one in schema['prefixItems'])}]"]
    inner = schema.get("items") or schema.get("additionalProperties")
    if isinstance(inner, dict):
        return [f"{schema['type']} of {shape}" for shape in _shapes(inner, name_of)]
    return [schema.get("type", "anything")]


def _objects(part, schema, *, is_input):
    definitions, found = schema["$defs"], defaultdict(list)

    def name_of(reference):
        definition = definitions[reference.rpartition("/")[2]]
        tag = definition.get("properties", {}).get("type", {}).get("enum", ())
        return tag[0] if len(tag) == 1 else definition["title"]

    for key, definition in definitions.items():
        facts = found[f"{part} {name_of(key)}"]
        for field, shape in definition.get("properties", {}).items():
            facts += [f"{field}: {one}" for one in _shapes(shape, name_of)]
        required = definition.get("required", ())
        facts += [(NEEDS if is_input else "always ") + field for field in required]
        facts += map(json.dumps, definition.get("enum", ()))
    return found


def messages():
    schema = json.loads(_schema(("damn", "penance")))
    found = _objects("client", schema["client"], is_input=True)
    found |= _objects("server", schema["server"], is_input=False)
    campaigns = {f"{game} campaign": speech for game, speech in schema["campaigns"].items()}
    for log, speech in (
        schema["rulesets"] | campaigns | {"tournament": schema["tournament"]}
    ).items():
        # Old logs are read by these types, so an event may no more gain a demand than a command.
        for noun in ("commands", "events"):
            found |= _objects(f"{log} {noun}", speech[noun], is_input=True)
    return found


SURFACES = {"python": python, "command-line": command_line, "messages": messages}


def current(name):
    return {thing: sorted(set(facts)) for thing, facts in sorted(SURFACES[name]().items())}


def frozen(name):
    return json.loads((FROZEN / f"{name}.json").read_text("utf-8"))


def freeze(name):
    """Records what has been added. It will not record a break."""
    path, now = FROZEN / f"{name}.json", current(name)
    if path.exists() and (found := breaks(frozen(name), now)):
        raise SystemExit("\n".join(found))
    lines = [f"{json.dumps(thing)}: {json.dumps(facts)}" for thing, facts in now.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
