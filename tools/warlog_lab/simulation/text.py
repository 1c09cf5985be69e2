"""A report for the terminal."""

from warlog_client.terminal.tournaments import columns
from warlog_lab.simulation import words
from warlog_lab.simulation.comparisons import Matrix, Report, Score, Sweep
from warlog_lab.simulation.findings import Estimate, Findings

_SHADES = "·░▒▓█"


def as_text(found: Report) -> list[str]:
    match found:
        case Findings():
            body = _findings(found)
        case Matrix():
            body = [*_standings(found), "", f"{words.SCORES}:", *_heat_map(found)]
        case Sweep():
            body = _sweep(found)
    return [words.heading(found), "", *body]


def _cells(figure: Estimate | None, form: str = words.RATE) -> tuple[str, str]:
    return ("", "") if figure is None else (f"{figure.value:{form}}", words.interval(figure, form))


def _findings(found: Findings) -> list[str]:
    results = [(one.name, one.bot, one.games, *_cells(one.rate)) for one in found.results]
    units = [
        (
            *(one.contender, one.name, f"{one.cost:.0f}" if one.cost else "-", f"{one.damage:.2f}"),
            "-" if one.damage_per_bp is None else f"{one.damage_per_bp:.3f}",
            f"{one.survival:.0%}",
        )
        for one in found.units
    ]
    table = columns([("", "Unit", "BP", "Damage", "Per BP", "Survives"), *units])
    return [
        *columns([("", "Bot", "Games", "Rate", "Interval"), *results]),
        *("", words.length(found)),
        *(["", *table] if units else []),
    ]


def _standings(found: Matrix) -> list[str]:
    own = ("Rating", "Interval") if found.standings[0].rating else ("Bot",)
    rows = [
        (
            *(place, one.name, *(_cells(one.rating, ".0f") if one.rating else (one.bot,))),
            *(one.overall.wins, one.overall.draws, one.overall.losses, *_cells(one.overall.score)),
        )
        for place, one in enumerate(found.standings, 1)
    ]
    return columns([("", "", *own, "Won", "Drawn", "Lost", "Score", "Interval"), *rows])


def _heat_map(found: Matrix) -> list[str]:
    def cell(one: Score | None) -> str:
        if one is None:
            return ""
        return f"{_SHADES[round(one.score.value * 4)] * 2} {one.score.value:4.0%}"

    places = dict(enumerate(found.standings, 1))
    rows = [(place, one.name, *map(cell, one.against)) for place, one in places.items()]
    return columns([("", "", *(f"{place:7}" for place in places)), *rows])


def _sweep(found: Sweep) -> list[str]:
    wins = [
        (
            variant.value,
            one.name,
            one.games,
            *_cells(one.rate),
            *_cells(one.difference, words.CHANGE),
        )
        for variant in found.variants
        for one in variant.results
    ]
    lengths = [
        (one.value, *_cells(one.length, ".1f"), *_cells(one.length_difference, "+.1f"))
        for one in found.variants
    ]
    changes = ("Interval", "Change", "Interval")
    lines = [
        *columns([(found.name, "", "Games", "Rate", *changes), *wins]),
        "",
        *columns([(found.name, found.length_in.capitalize(), *changes), *lengths]),
    ]
    for one in found.variants:
        if isinstance(one.findings, Matrix):
            lines += ["", f"{words.SCORES}, at {one.value}:", *_heat_map(one.findings)]
    return lines
