"""Enlisting pilots, and sending them to duels and against bosses."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import convert
from msgspec.structs import replace

from warlog_engine import forms
from warlog_engine.campaign import corrections
from warlog_engine.campaign.context import Context, check_lookalikes, sheets_of
from warlog_engine.campaign.corrections import Editable
from warlog_engine.campaign.model import Campaign, Challenge, Sheet
from warlog_engine.campaign.rules import Fielded, Gauntlet, Party, read_options
from warlog_engine.campaign.view import Card, Match
from warlog_engine.files.datafiles import find
from warlog_engine.hosting.commands import HostCommand
from warlog_engine.penance import catalogue, setups
from warlog_engine.penance.campaign import aftermath, sheets
from warlog_engine.penance.campaign.book import Book, Ground, Rules
from warlog_engine.penance.campaign.bots import suggest
from warlog_engine.penance.campaign.commands import (
    OF_A_VETERAN,
    Enlist,
    Piloting,
    Refit,
    Veteran,
    deeds,
)
from warlog_engine.penance.campaign.sheets import EDITABLES, PilotSheet
from warlog_engine.penance.model import events
from warlog_engine.penance.model.profiles import MOST_BOSSES, Slot
from warlog_engine.text.names import same
from warlog_engine.text.placeholders import LENGTH, as_typed
from warlog_engine.text.strings import counted, quoted
from warlog_engine.vocabulary import (
    Command,
    Json,
    Refusal,
    Refused,
    accepted,
    parse,
    plain,
    refusing,
)

MOST_IN_A_BATTLE = 3
_OURS_TO_SET = ("scenario", "map", "caskets", "seats", "grit")


class PenanceCampaign:
    kinds: Sequence[type[Sheet]] = (PilotSheet,)
    commands: Sequence[type[HostCommand]] = (Enlist, Veteran, Refit)
    editables: Mapping[type[Sheet], Mapping[str, Editable]] = {PilotSheet: EDITABLES}
    purposes: Mapping[str, str] = {}
    deeds = staticmethod(deeds)
    suggest = staticmethod(suggest)

    def form(self) -> Json:
        blurb = "Pilots carry their Grit, wounds and mutations from one battle to the next."
        return forms.form(
            Rules, blurb, main={"pilots": "Most pilots for a player"}, more={}, names={}
        ) | {"decides": _OURS_TO_SET}

    @refusing
    def prepare(self, rules: Json, options: Json) -> Json | Refusal:
        own = accepted(parse(rules, Rules, "campaign rules"))
        asked = accepted(read_options(options, setups.Options, _OURS_TO_SET))
        book = catalogue.catalogue()

        def ground(name: str, **where: str) -> Ground:
            return Ground(name, setups.setup(replace(asked, grit=True, **where)))

        grounds = {id: ground(one.name, map=id) for id, one in book.maps.items()}
        grounds |= {id: ground(s.name, scenario=id) for id, s in book.scenarios.items() if s.boss}
        return plain(Book(own, grounds))

    def open(self, book: Json) -> tuple[Book, Sequence[Sheet]] | Refusal:
        read = parse(book, Book, "campaign book")
        return read if isinstance(read, Refusal) else (read, ())

    @refusing
    def resolve(self, command: Command) -> Command | Refusal:
        if not isinstance(command, Piloting):
            return command
        return replace(command, loadout=catalogue.loadout(command.faction, command.frame))

    def admit(self, state: Campaign, seat: int, command: Command) -> Command:
        if not isinstance(command, Enlist | Veteran):
            return command
        name = corrections.name("name", command.name, sheets.MAX_NAME)
        own = sheets_of(state, PilotSheet, seat or command.entrant or 0)
        if any(same(as_typed(pilot.name)) == same(name) for pilot in own if not pilot.is_dead):
            raise Refused("name_taken", f"That player already has a pilot called {quoted(name)}.")
        check_lookalikes(state, [name])
        past = {id: EDITABLES[id].read(typed) for id, typed in _past(command).items()}
        return replace(command, name=name, **past)

    def decide(self, context: Context, command: HostCommand) -> None:
        if not isinstance(command, Piloting) or (loadout := command.loadout) is None:
            raise Refused("not_allowed", "A Casket must be written out before it is logged.")
        entrant, key = context.entrant(command.entrant), f"{command.faction}/{command.frame}"
        if isinstance(command, Refit):
            (pilot,) = _pilots(context, entrant, (command.pilot,))
            context.note([(key, loadout)])
            context.change(pilot, f"New Casket: {loadout.name}.", casket=key)
        elif isinstance(command, Enlist | Veteran):
            pilot = _newcomer(context, entrant, key, command)
            context.note([(key, loadout)])
            how = "Entered as a veteran" if isinstance(command, Veteran) else "Enlists"
            context.enrol(pilot, f"{how} with Grit {pilot.grit}. Casket: {loadout.name}.")

    def allow(
        self, context: Context, entrant: int, ground: str, against: int | None, party: Party
    ) -> Gauntlet:
        book: Book = context.state.book
        place = accepted(find("ground", ground, book.grounds))
        if against is None and place.boss is None:
            raise Refused("incomplete", "Say whom you challenge: a duel needs another player.")
        is_ally = place.boss is not None and against is not None
        sent = _party(context, entrant, party, 1, MOST_IN_A_BATTLE - is_ally)
        return Gauntlet(place.name, against, sent, is_ally=is_ally)

    def advise(self, state: Campaign, command: Command) -> Refusal | None:
        """A duel that would wait for its rival to enlist more than a first pilot."""
        book: Book = state.book
        if isinstance(command, Challenge) and (rival := state.entrants.get(command.against or 0)):
            living = sum(not one.is_dead for one in sheets_of(state, PilotSheet, rival.number))
            if not book.grounds[command.ground].boss and len(set(command.sheets)) > max(1, living):
                return Refusal("out_of_range", f"{rival.name} has only {counted(living, 'pilot')}.")
        return None

    def answer(self, context: Context, ground: str, match: Match, party: Party) -> Party:
        book: Book = context.state.book
        sent = len(match.parties[0])
        limits = (1, MOST_IN_A_BATTLE - sent) if book.grounds[ground].boss else (sent, sent)
        return _party(context, match.players[1], party, *limits)

    def field(self, context: Context, ground: str, match: Match) -> Fielded:
        book: Book = context.state.book
        place, slots = book.grounds[ground], []
        sides: list[Literal[0, 1]] = [0, 0 if place.boss else 1]
        del sides[len(match.players) :]
        for seat, party in enumerate(match.parties):
            for pilot in (context.get(PilotSheet, id) for id in party):
                loadout = sheets.loadout_of(context.state, pilot)
                named = replace(loadout, name=f"{pilot.name} ({loadout.name})")
                slots.append(Slot(seat, sides[seat], named, pilot.facing(place.boss)))
        if place.boss is not None:
            slots.append(replace(place.boss, seat=len(sides)))
            sides.append(1)
        return Fielded(plain(replace(place.battle, slots=tuple(slots))), sides)

    def settle(
        self, context: Context, ground: str, match: Match, winner: int | None, facts: Json
    ) -> None:
        told = convert(facts["pilots"], list[events.Debriefed])
        for id, one in zip((id for party in match.parties for id in party), told, strict=False):
            aftermath.debrief(context, context.get(PilotSheet, id), one)

    def _nothing(self, *_: object) -> None:
        """Only a battle changes a pilot."""

    challenged = opened = declined = withdrawn = forfeited = carry_on = _nothing

    def cards(self, state: Campaign, among: Sequence[Sheet]) -> list[Card]:
        return [sheets.card(state, one) for one in among if isinstance(one, PilotSheet)]


def _past(command: Enlist | Veteran) -> Json:
    given = {id: getattr(command, id, None) for id in OF_A_VETERAN}
    return {id: value for id, value in given.items() if value not in (None, "")}


def _newcomer(context: Context, entrant: int, casket: str, command: Enlist | Veteran) -> PilotSheet:
    book: Book = context.state.book
    name = corrections.line("name", command.name, max(sheets.MAX_NAME, LENGTH))
    living = [pilot for pilot in context.all(PilotSheet, entrant) if not pilot.is_dead]
    if len(living) >= book.rules.pilots:
        raise Refused("full", f"A player may have {counted(book.rules.pilots, 'living pilot')}.")
    context.check_room(1)
    for id, value in (past := _past(command)).items():
        EDITABLES[id].check(value)
    fields = plain(PilotSheet(name=name, owner=entrant, casket=casket)) | past
    pilot = accepted(parse(fields, PilotSheet, "veteran"))
    if pilot.grit > pilot.max_grit:
        raise Refused("out_of_range", f"With that Trauma, Grit is at most {pilot.max_grit}.")
    return replace(
        pilot, bosses_met=tuple(dict.fromkeys(pilot.bosses_met + pilot.bosses_beaten))[:MOST_BOSSES]
    )


def _pilots(context: Context, entrant: int, party: Party) -> list[PilotSheet]:
    pilots = [context.free(PilotSheet, id, entrant) for id in party]
    if dead := next((pilot for pilot in pilots if pilot.is_dead), None):
        raise Refused("absent", f"{dead.name} is dead.")
    return pilots


def _party(context: Context, entrant: int, party: Party, least: int, most: int) -> Party:
    """With none named, all that are free, if that is as many as can go."""
    engaged = context.state.engaged
    free = [
        one.id for one in context.all(PilotSheet, entrant) if not (one.is_dead or one.id in engaged)
    ]
    pilots = _pilots(context, entrant, party or tuple(free if len(free) == least else ()))
    if not least <= len(pilots) <= most:
        wanted = counted(most, "pilot") if least == most else f"{least} to {most} pilots"
        code = "incomplete" if len(pilots) < least else "out_of_range"
        raise Refused(code, f"Choose {wanted} to send. You have {len(free)} free.")
    return tuple(pilot.id for pilot in pilots)
