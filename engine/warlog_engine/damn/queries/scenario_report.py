"""What `warlog scenario check` and the lobby say of a file."""

from msgspec import to_builtins

from warlog_engine.damn.lists import armies
from warlog_engine.damn.model.profiles import Army
from warlog_engine.damn.scenarios import library
from warlog_engine.damn.scenarios.files import reading
from warlog_engine.damn.scenarios.files.schema import Scenario
from warlog_engine.damn.setup import battle_options
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import Fault, Json, Refusal, accepted, refusing


def report(text: str) -> Json:
    """`lines` is the same in words."""
    found = accepted(reading.read(text))
    if isinstance(found, list):
        return _verdict(found, [])
    setup = refusing(battle_options.with_scenario)(battle_options.Options(), found)
    faults = [Fault("setting up", setup.message)] if isinstance(setup, Refusal) else []
    kind = "map" if found.is_only_a_map else "scenario"
    return {"kind": kind, **library.summary(found), **_verdict(faults, _described(found, kind))}


def _verdict(faults: list[Fault], lines: list[str]) -> Json:
    last = f"Not playable: {counted(len(faults), 'fault')}." if faults else "Playable."
    return {
        "playable": not faults,
        "faults": to_builtins(faults),
        "lines": [*lines, *(fault.sentence for fault in faults), last],
    }


def _described(found: Scenario, kind: str) -> list[str]:
    table = (
        f"{len(found.map[0])} × {len(found.map)}″, {len(found.homes)} sides"
        if found.map
        else "any map"
    )
    parts = {"zone": found.zones, "object": found.objects, "trap": found.traps, "rule": found.rules}
    facts = [table, *(counted(len(some), name) for name, some in parts.items() if some)]
    forces = [
        *((role.name, role.units) for role in found.roles),
        *[("Neutral", found.neutrals)] * bool(found.neutrals),
    ]
    return [
        f"{found.name}: a {kind} for {', '.join(facts)}.",
        *(
            f"  {name}: {armies.describe(Army(name, lines)) or 'brings lists'}."
            for name, lines in forces
        ),
    ]
