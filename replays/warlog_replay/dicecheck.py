"""Recomputing a log's dice, record by record. It needs no ruleset."""

from typing import Self

from warlog_engine.chance import dice
from warlog_engine.vocabulary import DiceFixed, EntropyGiven, Json, Rolled, Shuffled, pool_size
from warlog_replay.dealer import DiceState, open_salt
from warlog_replay.records import (
    NONCE_BYTES,
    BadRecord,
    DiceKey,
    Entry,
    Opening,
    Record,
    convert,
    part_nonce,
    read_part,
)


def opening_state(opening: Opening) -> DiceState:
    return DiceState(opening.log, opening.commitment, opening.promise)


class DiceCheck:
    """Until the secret is out, the checks are provisional: keys match only their promises."""

    def __init__(self, state: DiceState, *, from_start: bool = False) -> None:
        self.state = state
        self.entropy: dict[int, str] = {}
        """What each seat was logged as giving."""
        self.hidden_used = 0
        self.rolls_checked = 0
        self._from_start = from_start
        self._unproven: list[tuple[int, DiceKey]] = []

    @classmethod
    def starting_at(cls, opening: Opening) -> Self:
        return cls(opening_state(opening), from_start=True)

    def add(self, record: Record[Json]) -> None:
        number, state = record.number, self.state
        stream = None
        rolled = ended = False
        for event in record.events:
            kind = event.get("type")
            if kind == "entropy":
                given = convert(event, EntropyGiven, number)
                if state.salt is not None or given.seat in self.entropy:
                    raise BadRecord(number, f"seat {given.seat} gives entropy too late or twice")
                self.entropy[given.seat] = given.value
            elif kind == "ended":
                ended = True
            elif kind == "dice_fixed":
                self._fix(convert(event, DiceFixed, number), number)
            elif kind == "roll" and (roll := convert(event, Rolled, number)).faces:
                stream = stream or self._stream(record)
                state.rolls += 1
                if roll.number != state.rolls:
                    raise BadRecord(number, f"roll {state.rolls} is numbered {roll.number}")
                _check_faces(roll, stream, f"roll {roll.number}", number)
                self.rolls_checked += 1
                rolled = True
        if record.dice is not None and not rolled:
            if not record.fault:
                raise BadRecord(number, "it uses up a dice key without rolling")
            self._take_key(record.dice, number)
        if ended != (record.secret is not None):
            raise BadRecord(number, "the record that ends a log reveals the secret, and no other")
        if record.secret is not None:
            self.prove(record.secret, number)
            if dice.promise(dice.open_key(record.secret, state.keys_used)) != state.promise:
                raise BadRecord(number, "the last key promised does not come from the secret")

    def _fix(self, fixed: DiceFixed, number: int) -> None:
        if self.state.salt is not None:
            raise BadRecord(number, "the dice were already fixed")
        given = dict(enumerate(fixed.entropy))
        silent = dict.fromkeys(given, "") if self._from_start else given
        if silent | self.entropy != given:
            raise BadRecord(number, "the dice are fixed with other entropy than the seats gave")
        try:
            entropy = [bytes.fromhex(value) for value in fixed.entropy]
        except ValueError as error:
            raise BadRecord(number, "its entropy is not hex") from error
        self.entropy = given
        self.state.salt = dice.salt(self.state.log, entropy)

    def _stream(self, record: Record[Json]) -> dice.Stream:
        if self.state.salt is None:
            raise BadRecord(record.number, "it rolls before the dice are fixed")
        if record.dice is None:
            raise BadRecord(record.number, "it rolls without showing its key")
        self._take_key(record.dice, record.number)
        return dice.Stream(record.dice.key, open_salt(self.state.salt, record.answers))

    def _take_key(self, shown: DiceKey, number: int) -> None:
        if shown.index != self.state.keys_used:
            raise BadRecord(
                number, f"it uses key {shown.index} where key {self.state.keys_used} is due"
            )
        if dice.promise(shown.key) != self.state.promise:
            raise BadRecord(number, "its key is not the one that was promised")
        self.state.keys_used += 1
        self.state.promise = shown.promise
        self._unproven.append((number, shown))

    def prove(self, secret: bytes, number: int) -> None:
        """Check that the secret is the one committed to, and that every key came from it."""
        if dice.commitment(secret) != self.state.commitment:
            raise BadRecord(number, "its secret is not the one that record 0 committed to")
        for shown_in, shown in self._unproven:
            if dice.open_key(secret, shown.index) != shown.key:
                raise BadRecord(shown_in, f"key {shown.index} does not come from the secret")
        self._unproven.clear()

    def add_private(self, entry: Entry, record: Record[Json], secret: bytes) -> None:
        """Check a record's nonces, secret rolls and shuffles."""
        number = record.number
        for index, part in enumerate(entry.parts):
            if part[:NONCE_BYTES] != part_nonce(secret, number, index):
                raise BadRecord(number, f"the nonce of part {index} does not come from the secret")
        keeper = read_part(entry.parts[-1], number)
        draws = [
            placed.event
            for placed in keeper.events
            if placed.event.get("type") == "shuffle"
            or (placed.event.get("type") == "roll" and placed.event.get("faces"))
        ]
        due = self.hidden_used if draws or (record.fault and keeper.hidden is not None) else None
        if keeper.hidden != due:
            raise BadRecord(number, f"it uses hidden key {keeper.hidden} where {due} is due")
        if due is None:
            return
        if self.state.salt is None:
            raise BadRecord(number, "it draws before the dice are fixed")
        self.hidden_used += 1
        stream = dice.Stream(dice.hidden_key(secret, due), self.state.salt)
        for event in draws:
            if event.get("type") == "roll":
                _check_faces(convert(event, Rolled, number), stream, "a secret roll", number)
            else:
                order = convert(event, Shuffled, number).order
                if order != stream.order(len(order)):
                    raise BadRecord(number, "a shuffle is not the one its key gives")


def _check_faces(roll: Rolled, stream: dice.Stream, name: str, number: int) -> None:
    if len(roll.faces) != pool_size(roll.pool):
        raise BadRecord(
            number, f"{name} has {len(roll.faces)} dice from a pool of {pool_size(roll.pool)}"
        )
    faces = stream.faces(len(roll.faces), roll.sides)
    if faces != roll.faces:
        raise BadRecord(number, f"{name} shows {roll.faces}, but its key gives {faces}")
