"""Two runners take turns to jog or dash along a track. The first to its end wins."""

from typing import Literal

from msgspec import Struct

from warlog_engine.basics import BasicRuleset
from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.view import SIDE_NAMES, Board, Piece, Scene, Terrain
from warlog_engine.vocabulary import Command, Event

FINISH = 9
PACES = {"jog": (2, 1), "dash": (5, 3)}  # the face needed, and the squares gained
GROUND = {".": Terrain("Track", "", "#c9b28a"), "F": Terrain("Finish", "", "#7fb069")}


class Run(Command, frozen=True, tag="run"):
    pace: Literal["jog", "dash"]


class Ran(Event, frozen=True, tag="ran"):
    seat: int
    to: int


class Track(Struct):
    places: list[int]
    turn: int = 0


def runner(track, seat):
    name = f"{SIDE_NAMES[seat]} runner"
    cell = (track.places[seat], seat)
    return Piece(name, name[0], seat, seat, (1, 1), "east", 1, 1, {}, [], False, cell)


class Race(BasicRuleset):
    id, name, revision = "race", "Race", 1
    commands, events = (Run,), (Ran,)

    def open(self, setup):
        return Track([0, 0])

    def waiting(self, track):
        default = {"type": "run", "pace": "jog"}
        return [Prompt(f"turn-{track.turn}", track.turn % 2, "pace", "Choose a pace", default)]

    def options(self, track, prompt, partial):
        options = [
            Option(f"{pace.title()}: {gain} on a {need}+", {"type": "run", "pace": pace}, True)
            for pace, (need, gain) in PACES.items()
        ]
        return Choice(prompt.id, "list", prompt.label, options)

    def decide(self, track, seat, command, play):
        need, gain = PACES[command.pace]
        roll = play.roll([(command.pace, 1)], command.pace, seat, need=need)
        play.emit(Ran(seat, min(FINISH, track.places[seat] + gain * roll.result)))

    def evolve(self, track, event):
        track.places[event.seat] = event.to
        track.turn += 1

    def result(self, track):
        return ("objective", track.places.index(FINISH)) if FINISH in track.places else None

    def scene(self, track, viewer):
        board = Board("square", ("." * FINISH + "F",) * 2, GROUND, ())
        return Scene(board, {f"{SIDE_NAMES[n][0]}1": runner(track, n) for n in (0, 1)}, {}, {}, {})

    def present(self, track, event, viewer, out):
        if isinstance(event, Ran):
            out.put("pieces", f"{SIDE_NAMES[event.seat][0]}1", runner(track, event.seat))
            out.lines.append(f"{SIDE_NAMES[event.seat]} has {FINISH - event.to} to go.")
