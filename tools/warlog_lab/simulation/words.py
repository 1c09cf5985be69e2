"""The sentences and figures that a report has both as text and as a page."""

from warlog_engine.text.strings import counted
from warlog_lab.simulation.comparisons import Matrix, Report, Sweep
from warlog_lab.simulation.findings import Estimate, Findings

RATE, CHANGE = ".1%", "+.1%"
SCORES = "Each row's score against each column, with a draw as half a win"


def interval(figure: Estimate, form: str = RATE) -> str:
    return f"{figure.low:{form}} to {figure.high:{form}}"


def with_interval(figure: Estimate, form: str = RATE) -> str:
    return f"{figure.value:{form}} ({interval(figure, form)})"


def heading(found: Report) -> str:
    inner = found.variants[0].findings if isinstance(found, Sweep) else found
    games = counted(found.games, "game") + " for each pair" * isinstance(inner, Matrix)
    sure = f"from seed {found.seed}, with 95% confidence intervals."
    if not isinstance(found, Sweep):
        return f"{games} {sure}"
    first = f"{found.name}={found.variants[0].value}"
    return f"{games} with each value, {sure} A change is from {first}, on the same seeds."


def length(found: Findings) -> str:
    mean, unit = (found.rounds, "rounds") if found.rounds else (found.decisions, "decisions")
    endings = ", ".join(
        f"{reason.replace('_', ' ')} {count}" for reason, count in found.endings.items()
    )
    return f"A game lasts {mean.value:.1f} {unit} ({interval(mean, '.1f')}). Endings: {endings}."
