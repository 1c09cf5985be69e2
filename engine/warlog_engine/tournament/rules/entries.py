"""Who is in the tournament: sign-up, check-in and lists."""

from warlog_engine.contract import Competitive
from warlog_engine.hosting.commands import Claim, SignUp
from warlog_engine.text.strings import MAX_NAME, text_fault
from warlog_engine.tournament import commands, events
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.roster.reader import Person
from warlog_engine.tournament.settings import MAX_ENTRANTS
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import OUT, Entrant, Presence
from warlog_engine.vocabulary import Refused, accepted


def _check_text(name: str, club: str) -> None:
    if fault := text_fault("name", name, MAX_NAME) or (club and text_fault("club", club, MAX_NAME)):
        raise Refused("bad_text", fault)


def _check_late(state: Tournament, newcomers: int) -> None:
    """Whether there is a place for those who are in no round yet."""
    latest = state.round
    if latest is None or latest.format == "swiss" or not newcomers:
        return
    if latest.is_knockout:
        raise Refused("too_late", "The knockout is drawn, so nobody can join it.")
    if not state.begun:
        return
    waiting = sum(number not in latest.field for number in state.ready)
    if newcomers + waiting > latest.field.count(None):
        raise Refused("too_late", "A round robin that has begun has room only in place of its bye.")


def _check_room(state: Tournament, more: int) -> None:
    """Whoever withdraws frees a place."""
    taken = sum(one.status not in OUT for one in state.entrants.values())
    if taken + more > state.settings.room:
        raise Refused("full", f"This tournament has room for {state.settings.room} entrants.")


def _admit(context: Context, people: list[Person], *, is_present: bool) -> None:
    state, settings = context.state, context.state.settings
    _check_room(state, len(people))
    if len(state.entrants) + len(people) > MAX_ENTRANTS:
        raise Refused(
            "full", f"The limit is {MAX_ENTRANTS} entrants, with those who have withdrawn."
        )
    _check_late(state, len(people))
    is_ready = (is_present or not settings.check_in) and not settings.lists
    for person in people:
        status: Presence = "ready" if is_ready else "entered"
        context.emit(events.Entered(len(state.entrants) + 1, person, status))


def sign_up(context: Context, command: SignUp) -> None:
    state = context.state
    if state.summary.status != "open":
        raise Refused("too_late", "Sign-up is closed; ask the organiser for a late entry.")
    _check_text(command.name, command.club)
    _admit(context, [Person(command.name, command.club)], is_present=False)
    context.claim(Claim(len(state.entrants), command.guest))


def enter(context: Context, command: commands.Enter) -> None:
    is_late = context.state.summary.status != "open"
    for person in command.people:
        _check_text(person.name, person.club)
    if is_late:
        context.need_reason("a late entry")
    _admit(context, command.people, is_present=is_late)


def amend(context: Context, command: commands.Amend) -> None:
    entrant = context.named(command.entrant)
    name = entrant.name if command.name is None else command.name
    club = entrant.club if command.club is None else command.club
    _check_text(name, club)
    seed = entrant.seed if command.seed is None else command.seed or None
    context.emit(events.Amended(entrant.number, name, club, seed))


def check_in(context: Context, command: commands.CheckIn) -> None:
    state = context.state
    if command.entrant != "all":
        coming = [context.named(command.entrant)]
        _check_coming(context, coming[0])
    elif not context.is_official:
        raise Refused("not_allowed", "Only the organiser acts for another entrant.")
    else:
        waiting = (one for one in state.entrants.values() if one.status == "entered")
        if not (coming := [one for one in waiting if one.has_list or not state.settings.lists]):
            is_wanting = any(one.status == "entered" for one in state.entrants.values())
            why = "Those who are not checked in have no list yet." * is_wanting
            raise Refused("wrong_phase", why or "Nobody is left to check in.")
    placed = {*(state.round.field if state.round else ()), *state.took_part(state.begun)}
    _check_late(state, sum(one.number not in placed for one in coming))
    for entrant in coming:
        if entrant.status == "disqualified":
            context.emit(events.Reinstated(entrant.number))
        context.emit(events.StatusSet(entrant.number, "ready"))


def _check_coming(context: Context, entrant: Entrant) -> None:
    if entrant.status == "ready":
        raise Refused("wrong_phase", f"Already checked in: {entrant.name}.")
    if entrant.status in OUT:
        if not context.is_official:
            why = f"You are {entrant.status}; only the organiser can take you back."
            raise Refused("not_allowed", why)
        context.need_reason(f"taking back an entrant who is {entrant.status}")
        _check_room(context.state, 1)
    if context.state.settings.lists and not entrant.has_list:
        raise Refused("list_required", f"An army list is needed first, for {entrant.name}.")


def enlist(context: Context, command: commands.Enlist) -> None:
    state, entrant, ruleset = context.state, context.named(command.entrant), context.ruleset
    if not (state.settings.lists and isinstance(ruleset, Competitive)):
        raise Refused(
            "not_allowed", "This tournament takes no lists: armies are chosen in each battle."
        )
    is_locked = state.summary.status != "open"
    if is_locked and entrant.has_list:
        if not context.is_official:
            raise Refused("list_locked", "Lists are locked; only the organiser can change yours.")
        context.need_reason("changing a locked list")
    context.check_quota(entrant.number)
    for seat in (0, 1):
        accepted(ruleset.with_list(state.setup.battle["game"], seat, command.list.army))
    is_ready = entrant.status == "entered" and not state.settings.check_in
    if is_ready:
        _check_late(state, 1)
    context.emit(events.ListAccepted(entrant.number))
    context.play.emit(events.ListHeld(entrant.number, command.list), audience=())
    if is_locked:
        context.emit(events.ListLocked(entrant.number, command.list.name))
    if is_ready:
        context.emit(events.StatusSet(entrant.number, "ready"))
