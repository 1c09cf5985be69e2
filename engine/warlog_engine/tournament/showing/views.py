"""A tournament's view, and each record as a patch to it."""

from collections.abc import Mapping, Sequence

from warlog_engine.hosting.view import by_text, story_line
from warlog_engine.tournament import brackets, events
from warlog_engine.tournament.rules.rounds import next_step
from warlog_engine.tournament.showing import story
from warlog_engine.tournament.standings import counted_rounds, leader, standings
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import TournamentView
from warlog_engine.view import Presentation
from warlog_engine.vocabulary import DiceFixed, Event, Json

_RANKING = (
    *(events.Entered, events.Adjusted, DiceFixed, events.Ended, events.Reinstated),
    *(events.Paired, events.Voided, events.RoundBegan, events.Undrawn),
)
_ROUNDS = (events.RoundDrawn, events.Drafted, events.RoundBegan, events.Undrawn)


def _progress(state: Tournament) -> Json:
    """The small fields, which every patch has."""
    return {
        "status": state.summary.status,
        "planned_rounds": state.planned_rounds,
        "is_paused": state.summary.is_paused,
        "next": next_step(state),
        "timer": state.timer,
        "outcome": state.summary.outcome,
        "is_closing": state.is_closing,
        "starts_at": state.summary.starts_at,
        "missed_start": state.missed_start,
    }


def view(state: Tournament) -> TournamentView:
    return TournamentView(
        title=state.summary.title,
        ruleset=state.summary.ruleset,
        settings=state.settings,
        entrants=by_text(state.entrants),
        rounds={str(one.number): one for one in state.rounds},
        matches=by_text(state.matches),
        cases=by_text(state.cases),
        standings=standings(state),
        leader=leader(state),
        bracket=brackets.ties(state),
        **_progress(state),
    )


def present(state: Tournament, record: Sequence[Event]) -> Presentation:
    out = Presentation()
    for event in record:
        _patch(state, event, out)
        if line := story.line(state, event):
            out.tell(story_line(event, line))
    out.patch |= _progress(state)
    if any(_moves_standings(state, event) for event in record):
        out.costly = lambda: {"standings": standings(state), "leader": leader(state)}
    return out


def _moves_standings(state: Tournament, event: Event) -> bool:
    if isinstance(event, events.Decided):
        # A correction may leave a best-of-three undecided, and so its round no longer whole.
        is_counted = state.matches[event.match].round <= len(counted_rounds(state))
        return is_counted or event.result.source in ("corrected", "awarded")
    if isinstance(event, events.Paired) and event.follows:
        return False
    if isinstance(event, events.StatusSet):
        is_knockout = state.round is not None and state.round.is_knockout
        return is_knockout or event.status == "disqualified"
    if isinstance(event, events.SitOutSet):
        return event.leave.round <= len(state.begun)
    return isinstance(event, _RANKING)


def _patch(state: Tournament, event: Event, out: Presentation) -> None:
    """An event changes the entrant, match or case that it names."""
    named = event.report if isinstance(event, events.Sealed) else event
    sections: tuple[tuple[str, str, Mapping[int, object]], ...] = (
        ("entrant", "entrants", state.entrants),
        ("match", "matches", state.matches),
        ("case", "cases", state.cases),
    )
    for name, section, things in sections:
        if (number := getattr(named, name, None)) is not None:
            out.put(section, str(number), things[number])
    if isinstance(event, events.Seeded):
        out.patch["bracket"] = brackets.ties(state)
    if isinstance(event, events.Decided):
        for game in state.games_of(state.matches[event.match]):
            out.put("matches", str(game.number), game)
        for number, case in state.cases.items():
            if case.match == event.match:
                out.put("cases", str(number), case)
    if isinstance(event, (events.Paired, events.Voided, *_ROUNDS)):
        at = event.round if isinstance(event, _ROUNDS) else state.matches[event.match].round
        out.put("rounds", str(at), state.rounds[at - 1] if at <= len(state.rounds) else None)
