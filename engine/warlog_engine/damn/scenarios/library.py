"""Scenarios by id or from a file, and the optional rules that are written as scenarios."""

from functools import cache, lru_cache
from importlib.resources import files

from warlog_engine.damn.lists import armies
from warlog_engine.damn.scenarios.files import reading
from warlog_engine.damn.scenarios.files.schema import Scenario
from warlog_engine.text.names import Index
from warlog_engine.vocabulary import Json, Refusal, Refused, accepted


@cache
def texts(folder: str = "scenarios") -> dict[str, str]:
    """By id, in the order of their files' numbers."""
    found = sorted((files("warlog_engine.damn") / "data" / folder).iterdir(), key=str)
    return {
        file.name.removesuffix(".toml").lstrip("0123456789-"): file.read_text("utf-8")
        for file in found
    }


def text_of(name: str) -> str:
    index = Index("scenario", {id: (id,) for id in texts()})
    if (id := index.get(name)) is None:
        raise Refused("unknown_scenario", index.complaint(name))
    return texts()[id]


def scenario(given: str) -> Scenario:
    """From an id, or a file's text."""
    return accepted(_read(text_of(given) if armies.is_a_name(given) else given))


@lru_cache(maxsize=32)
def _read(text: str) -> Scenario | Refusal:
    result = reading.read(text)
    if not isinstance(result, list):
        return result
    return Refusal.listing("bad_scenario", "That file has faults.", result)


@cache
def shipped(id: str, folder: str = "scenarios") -> Scenario:
    return accepted(_read(texts(folder)[id]))


def listing() -> list[Json]:
    return [{"id": id, **summary(shipped(id))} for id in texts()]


def summary(one: Scenario) -> Json:
    roles = [
        {
            "name": role.name,
            "objective": role.objective,
            "units": sum(
                line.count for line in role.units if not (line.profile.is_inert or line.aboard)
            ),
        }
        for role in one.roles
    ]
    return {
        "name": one.name,
        "text": one.text,
        "rounds": one.rounds,
        "sides": len(one.homes),
        "roles": roles,
        "decides": _decided(one),
    }


def _decided(one: Scenario) -> list[str]:
    """The battle options that it leaves no say in."""
    has_all_forces = bool(one.roles) and all(role.units for role in one.roles)
    decided = {
        ("map",): one.map,
        ("sides",): len(one.homes) > 1,
        ("size",): has_all_forces or one.budget,
        ("budget", "unit_cap", "named", "custom"): has_all_forces,
    }
    return [name for names, is_decided in decided.items() if is_decided for name in names]
