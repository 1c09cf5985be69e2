"""What a log proves of each player's moves and rolls, and what weakens that. It needs no rules."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from warlog_engine.hosting.view import is_vacant
from warlog_engine.text.strings import counted, listed
from warlog_engine.vocabulary import Json
from warlog_replay.pledges import Marks
from warlog_replay.records import OtherHistory, Record, convert

CaveatKind = Literal[
    "unsigned",
    "key_changed",
    "handover",
    "missed",
    "timeout",
    "reseated",
    "restored",
    "other_history",
]


class Caveat(Struct, frozen=True):
    kind: CaveatKind
    record: int
    seat: int | None = None


class PlayerReport(Struct):
    seat: int
    key: str | None = None
    """The last that it had."""
    moves: int = 0
    signed: int = 0
    timeouts: int = 0
    key_changes: int = 0
    """Since its first pledge, with consent or without."""
    rolls_witnessed: int = 0
    """It answered them, and no witness missed them."""
    rolls_missed: int = 0
    """It had a key and was still playing, and they went without its answer."""


class _About(Struct, frozen=True):
    """Whom an event concerns, in a battle or in a host."""

    seat: int = 0
    entrant: int = 0
    guest: str = ""


class PlayerTally:
    """Takes checked records in order, from record 1."""

    def __init__(self, is_proof: Callable[[OtherHistory], bool]) -> None:
        self.caveats: list[Caveat] = []
        self.records = self.rolls = 0
        self.signers: dict[int, dict[str | None, int]] = defaultdict(dict)
        """By seat: the first move that each key signed, or under None, that none did."""
        self.out: Collection[int] = ()
        """The seats that have left the battle, which is for the caller to keep up."""
        self.is_host = False
        self._is_proof = is_proof
        self._players: dict[int, PlayerReport] = {}
        self._guests: dict[int, str] = {}
        self._held: set[int] = set()

    def of(self, seat: int) -> PlayerReport:
        if seat not in self._players:
            self._players[seat] = PlayerReport(seat)
        return self._players[seat]

    def _away(self, record: Record[Json], marks: Marks) -> list[int]:
        """The seats with a key that were playing, and were not asked to answer for this record."""
        asked = {*marks.missing, *(answer.seat for answer in record.answers)}
        keyed = (seat for seat, one in self._players.items() if one.key)
        return sorted(seat for seat in keyed if seat not in asked and seat not in self.out)

    def add(self, record: Record[Json], marks: Marks) -> None:
        self.records += 1
        if record.seat is not None and record.resolves is None:
            self._add_key(self.of(record.seat), record, marks)
            self._add_move(self.of(record.seat), record)
        if record.restored:
            self.caveats.append(Caveat("restored", record.number))
        self.caveats += [Caveat("missed", record.number, seat) for seat in marks.missing]
        rolls = 0
        for event in record.events:
            if event.get("type") == "roll":
                rolls += bool(event.get("faces"))
            else:
                self._add_event(event, record.number)
        if rolls:
            self.rolls += rolls
            for seat in witnessed_by(record, marks):
                self.of(seat).rolls_witnessed += rolls
            for seat in (*marks.missing, *self._away(record, marks)):
                self.of(seat).rolls_missed += rolls

    def _add_key(self, player: PlayerReport, record: Record[Json], marks: Marks) -> None:
        if (change := record.pledge or record.handover) is None:
            return
        key = change.key.hex() if change.key else None
        if key != player.key and (player.key or player.key_changes):
            player.key_changes += 1
            if record.handover is not None and not marks.is_key_replaced:
                self.caveats.append(Caveat("handover", record.number, player.seat))
            # A key that was given up may come back.
            elif player.key or key not in self.signers[player.seat]:
                self.caveats.append(Caveat("key_changed", record.number, player.seat))
        player.key = key
        if record.pledge and (other := record.pledge.other_history) and self._is_proof(other):
            self.caveats.append(Caveat("other_history", record.number, player.seat))

    def _add_move(self, player: PlayerReport, record: Record[Json]) -> None:
        is_rekeying = record.move is None and (record.pledge or record.handover)
        is_seating = player.seat not in self._guests and (record.command or {}).get("type") == "sit"
        if not (is_rekeying or is_seating or record.fault):
            is_signed = bool(record.move and record.move.signature)
            player.moves += 1
            player.signed += is_signed
            self.signers[player.seat].setdefault(player.key if is_signed else None, record.number)

    def _add_event(self, event: Json, number: int) -> None:
        match event.get("type"):
            case "dice_fixed" if isinstance(entropy := event.get("entropy"), list):
                keyless = (seat for seat in range(len(entropy)) if not self.of(seat).key)
                self.caveats += [Caveat("unsigned", number, seat) for seat in keyless]
            case "timed_out":
                player = self.of(convert(event, _About, number).seat)
                player.timeouts += 1
                if player.key:
                    self.caveats.append(Caveat("timeout", number, player.seat))
            case "seated" | "reseated":
                about = convert(event, _About, number)
                self._seat(about.seat, about.guest, number, event["type"])
            # A game may have an event of this name.
            case "claimed" if self.is_host:
                about = convert(event, _About, number)
                self._seat(about.entrant, about.guest, number, "claimed")

    def _seat(self, seat: int, guest: str, number: int, how: str) -> None:
        """A player's first coming takes the seat from nobody."""
        was_held = seat in self._held or (how == "reseated" and self.of(seat).moves)
        if was_held and guest != self._guests.get(seat):
            self.caveats.append(Caveat("reseated", number, seat))
        self._guests[seat] = guest
        if not is_vacant(guest):
            self._held.add(seat)


def witnessed_by(record: Record[Json], marks: Marks) -> list[int]:
    return [] if marks.missing else [answer.seat for answer in record.answers]


def name_of(names: Sequence[str], seat: int) -> str:
    return names[seat] if 0 <= seat < len(names) and names[seat] else f"seat {seat}"


def witness_line(names: Sequence[str], answered: Sequence[int], missing: Sequence[int] = ()) -> str:
    who = listed(name_of(names, seat) for seat in missing or answered)
    if missing:
        return f"Witnessed by nobody, since it lacks an answer from {who}."
    return f"Witnessed by {who or 'nobody'}."


def player_line(
    player: PlayerReport,
    names: Sequence[str],
    rolls: int,
    caveats: Sequence[Caveat],
    house_bots: Collection[int] = (),
) -> str:
    name = name_of(names, player.seat)
    if player.seat in house_bots and not (player.key or player.signed):
        start = f"{name} is the server's own player, so it signs no moves and witnesses no rolls."
    else:
        start = f"{_moves(player, name)}, and {_rolls(player.rolls_witnessed, rolls, name)}."
        start += " The seat has no key." * (player.key is None)
    return " ".join([start, *_lacking(player, name, caveats)])


def _moves(player: PlayerReport, name: str) -> str:
    moves, signed = player.moves, player.signed
    if not moves:
        return f"There is no move by {name}"
    if not signed:
        return f"None of {name}'s moves is signed"
    if signed < moves:
        return f"Only {signed} of {name}'s {moves} moves {'is' if signed == 1 else 'are'} signed"
    if moves == 1:
        return f"The one move by {name} is signed"
    return f"All {moves} of {name}'s moves are signed"


def _rolls(witnessed: int, rolls: int, name: str) -> str:
    if not rolls:
        return "there were no open rolls"
    if not witnessed:
        return f"{name} witnessed no rolls"
    if witnessed < rolls:
        return f"{name} witnessed {witnessed} of the {rolls} rolls"
    return f"{name} witnessed {'the one roll' if rolls == 1 else f'all {rolls} rolls'}"


def _lacking(player: PlayerReport, name: str, caveats: Sequence[Caveat]) -> Iterator[str]:
    if player.rolls_missed:
        yield f"{counted(player.rolls_missed, 'roll')} went without {name}'s answer."
    if player.key and any(one.kind == "missed" and one.seat != player.seat for one in caveats):
        yield "A roll that another player missed is witnessed for nobody."
    if player.timeouts:
        yield f"The server made {counted(player.timeouts, 'move')} for {name} when time ran out."
    own = {one.kind for one in caveats if one.seat in (player.seat, None)}
    for kind, text in (
        ("key_changed", "The seat's key was changed without its consent."),
        ("handover", "The seat's key was handed over."),
        ("reseated", "The seat changed hands."),
        ("restored", "The log was restored from a backup."),
        ("other_history", f"{name} holds proof that the server signed another history."),
    ):
        if kind in own:
            yield text
