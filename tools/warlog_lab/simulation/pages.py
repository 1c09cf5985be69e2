"""A report as a page with charts."""

from html import escape
from itertools import cycle

from warlog_engine.text.strings import counted
from warlog_lab.simulation import words
from warlog_lab.simulation.comparisons import Matrix, Report, Score, Sweep
from warlog_lab.simulation.findings import Estimate, Findings, Unit
from warlog_lab.simulation.games import DRAWS
from warlog_lab.simulation.ratings import AVERAGE

_STYLE = """
:root { color-scheme: light dark; }
body { font: 1rem/1.4 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, p { overflow-wrap: anywhere; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: 0.2rem 0.5rem; text-align: left; font-variant-numeric: tabular-nums; }
th { font-weight: normal; width: 30%; overflow-wrap: anywhere; }
td:last-child { width: 40%; }
svg { display: block; width: 100%; height: 1.1rem; overflow: visible; }
line { stroke: currentColor; stroke-width: 2; }
@media (width < 30rem) { table { font-size: 0.8rem; } td:last-child { width: 30%; } }
.heat { overflow-x: auto; }
.heat th, .heat td { width: auto; overflow-wrap: normal; padding: 0.5rem 0.3rem; }
.heat td, .heat [scope=col] { text-align: center; }
.heat td[style] { color: #111; border: 2px solid Canvas; }
.heat small { display: block; white-space: nowrap; }
"""
_COLOURS, _GREY = ("#d1605e", "#4e88c7", "#5a9e63", "#c9a227"), "#8a8a8a"

Bar = tuple[str, str, Estimate | float, str]
"""A label, a figure in words, what to draw, and a colour."""


def as_page(found: Report) -> bytes:
    match found:
        case Findings():
            title, body = " against ".join(one.name for one in found.results[:-1]), _findings(found)
        case Matrix():
            title, body = "Round robin", _standings(found) + _heat_map("Pair by pair", found)
        case Sweep():
            title, body = f"Varying {found.name}", _sweep(found)
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>\n'
        f"<style>{_STYLE}</style>\n<h1>{escape(title)}</h1>\n"
        f"<p>{escape(words.heading(found))}</p>\n{body}</html>\n"
    ).encode()


def _chart(title: str, bars: list[Bar], origin: float = 0, most: float | None = None) -> str:
    """Bars run from the origin, to either side. They fill the width, unless there is a `most`."""
    spans = [one if isinstance(one, Estimate) else Estimate(one, one, one) for _, _, one, _ in bars]
    least = min([origin, *(one.low for one in spans)])
    width = (most or max([origin, *(one.high for one in spans)])) - least or 1
    rows = []
    for (label, figure, given, colour), span in zip(bars, spans, strict=True):
        start, length = (min(origin, span.value) - least) / width, abs(span.value - origin) / width
        drawn = f'<rect x="{start:.1%}" width="{length:.1%}" height="100%" fill="{colour}"/>'
        if isinstance(given, Estimate):
            low, high = (given.low - least) / width, (given.high - least) / width
            drawn += f'<line x1="{low:.1%}" x2="{high:.1%}" y1="50%" y2="50%"/>'
        if least < origin:
            axis = (origin - least) / width
            drawn += f'<rect x="{axis:.1%}" width="1" height="100%" fill="currentColor"/>'
        cells = f'<td>{escape(figure)}</td><td><svg aria-hidden="true">{drawn}</svg></td>'
        rows.append(f'<tr><th scope="row">{escape(label)}</th>{cells}</tr>')
    return f"<h2>{escape(title)}</h2>\n<table>{''.join(rows)}</table>\n" if rows else ""


def _bar(label: str, figure: Estimate, form: str = words.RATE, colour: str = _COLOURS[1]) -> Bar:
    return label, words.with_interval(figure, form), figure, colour


def _findings(found: Findings) -> str:
    colours = {one.name: colour for one, colour in zip(found.results[:-1], _COLOURS, strict=False)}
    has_costs = all(one.damage_per_bp is not None for one in found.units)

    def worth(unit: Unit) -> float:
        return unit.damage_per_bp or 0 if has_costs else unit.damage

    wins = [_bar(one.name, one.rate, colour=colours.get(one.name, _GREY)) for one in found.results]
    unit = "round" if found.rounds else "decision"
    lengths: list[Bar] = [
        (counted(length, unit), counted(count, "game"), count, _GREY)
        for length, count in found.lengths.items()
    ]
    units: list[Bar] = [
        (f"{one.name} ({one.contender})", f"{worth(one):.3f}", worth(one), colours[one.contender])
        for one in sorted(found.units, key=worth, reverse=True)
    ]
    return (
        f"<p>{escape(words.length(found))}</p>\n"
        f"{_chart('Wins', wins, most=1)}{_chart('Length', lengths)}"
        f"{_chart('Damage per BP' if has_costs else 'Damage in a battle', units)}"
    )


def _standings(found: Matrix) -> str:
    ratings = [_bar(one.name, one.rating, ".0f") for one in found.standings if one.rating]
    scores = [_bar(one.name, one.overall.score) for one in found.standings]
    return _chart("Rating", ratings, AVERAGE) + _chart("Score", scores, most=1)


def _heat_map(title: str, found: Matrix) -> str:
    def cell(one: Score | None) -> str:
        if one is None:
            return "<td></td>"
        score = one.score
        colour = (
            f"hsl({210 if score.value > 0.5 else 15} 75% {100 - 76 * abs(score.value - 0.5):.0f}%)"
        )
        figures = f"{score.value:.0%}<small>{100 * score.low:.0f} to {100 * score.high:.0f}</small>"
        return f'<td style="background: {colour}">{figures}</td>'

    places = dict(enumerate(found.standings, 1))
    head = "".join(
        f'<th scope="col" title="{escape(one.name)}">{n}</th>' for n, one in places.items()
    )
    rows = "".join(
        f'<tr><th scope="row">{n}. {escape(one.name)}</th>{"".join(map(cell, one.against))}</tr>'
        for n, one in places.items()
    )
    return (
        f"<h2>{escape(title)}</h2>\n<p>{words.SCORES}. Blue is ahead, and red behind.</p>\n"
        f'<div class="heat" tabindex="0"><table><tr><td></td>{head}</tr>{rows}</table></div>\n'
    )


def _sweep(found: Sweep) -> str:
    names = [*dict.fromkeys(one.name for variant in found.variants for one in variant.results)]
    players = [name for name in names if name != DRAWS]
    colours = dict(zip(players, cycle(_COLOURS)))
    rows = [
        (f"{name}, at {variant.value}", one, colours.get(name, _GREY))
        for name in names
        for variant in found.variants
        for one in variant.results
        if one.name == name
    ]
    wins = [_bar(label, one.rate, colour=colour) for label, one, colour in rows]
    changes = [
        _bar(label, one.difference, words.CHANGE, colour)
        for label, one, colour in rows
        if one.difference
    ]
    lengths = [_bar(one.value, one.length, ".1f", _GREY) for one in found.variants]
    longer = [
        _bar(one.value, one.length_difference, "+.1f", _GREY)
        for one in found.variants
        if one.length_difference
    ]
    maps = (
        _heat_map(f"{found.name}={one.value}", one.findings)
        for one in found.variants
        if isinstance(one.findings, Matrix)
    )
    return (
        f"{_chart('Wins', wins, most=1)}{_chart('Change in wins', changes)}"
        f"{_chart(f'Length in {found.length_in}', lengths)}{_chart('Change in length', longer)}"
        f"{''.join(maps)}"
    )
