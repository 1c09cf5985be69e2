"""A client's own check of what the server sends: chain, dice, entropy and signatures."""

from hashlib import sha256

from warlog_engine.view import View
from warlog_engine.vocabulary import Json
from warlog_protocol.messages import Frame, Head, Snapshot
from warlog_replay.dicecheck import DiceCheck
from warlog_replay.folding import read_opening
from warlog_replay.pledges import Marks, Pledges, PledgeState, check_digest
from warlog_replay.receipts import Receipt
from warlog_replay.records import BadRecord, Chain, Entry, Record, read_part


class Checker:
    """Every method raises BadRecord on finding something wrong."""

    def __init__(self, snapshot: Snapshot, own_keys: list[str]) -> None:
        self.receipt: Receipt | None = None
        self._log, self._own_keys = snapshot.log, own_keys
        self._seat = snapshot.view.seat if isinstance(snapshot.view, View) else None
        self._hashes = {snapshot.number: snapshot.hash}
        if snapshot.number == 0:
            self._chain = Chain()
            record = self._chain.add(Entry(0, snapshot.hash, snapshot.opening or b""))
            opening, _ = read_opening(record)
            self._dice = DiceCheck.starting_at(opening)
            pledges = PledgeState(opening.log, opening.format)
        else:
            self._chain = Chain(snapshot.number, snapshot.hash)
            self._dice = DiceCheck(snapshot.dice)
            pledges = snapshot.pledges or PledgeState(snapshot.log, 1)
        self.pledges = Pledges(pledges, snapshot.number, snapshot.hash)
        if not self._dice.state.log == pledges.log == snapshot.log:
            raise BadRecord(0, "it belongs to another battle")
        if snapshot.seal is not None:
            self.add_receipt(snapshot.seal)

    @property
    def head(self) -> Head:
        return Head(self._chain.number, self._chain.hash)

    @property
    def rolls_checked(self) -> int:
        return self._dice.rolls_checked

    @property
    def last_roll(self) -> int:
        return self._dice.state.rolls

    def entropy_of(self, seat: int) -> str | None:
        """What the log says a seat gave."""
        return self._dice.entropy.get(seat)

    def has(self, frame: Frame) -> bool:
        """Whether this very record came before, as it may around a reconnection."""
        return self._hashes.get(frame.number) == frame.hash

    def has_record(self, number: int, head: bytes) -> bool | None:
        """None if it is from before this client joined."""
        return None if number < min(self._hashes) else self._hashes.get(number) == head

    def add(self, frame: Frame) -> tuple[Record[Json], Marks]:
        record = self._chain.add(Entry(frame.number, frame.hash, frame.record))
        declared = self.pledges.state.declared
        self.pledges.check(record)
        self._dice.add(record)
        self._hashes[record.number] = frame.hash
        if self._seat is not None and record.witnesses is None:
            # A referee's seat is -1, and so its part is the last, which holds every secret.
            mine = [sha256(frame.part).digest()] if frame.part else []
            if mine != record.parts[self._seat :][:1]:
                raise BadRecord(
                    record.number, "this seat's private part is not the one committed to"
                )
            committed = record.move or (declared if record.resolves is not None else None)
            if committed and frame.part and record.written is None and record.seat == self._seat:
                written = read_part(frame.part, record.number).written or b""
                check_digest(written, committed.digest, record.number)
        if self._seat is not None and self._seat >= 0 and record.secret is None:
            signed = (self._own_keys[0], (frame.signature or b"").hex())
            self.add_receipt(Receipt(self._log, record.number, frame.hash.hex(), False, *signed))
        if record.secret is not None:
            if frame.seal is None or not frame.seal.final or frame.seal.number != record.number:
                raise BadRecord(record.number, "it ends the battle without a seal")
            self.add_receipt(frame.seal)
        return record, self.pledges.add(record, frame.hash)

    def add_receipt(self, receipt: Receipt) -> None:
        # Another node may seal with a successor that this client has yet to be told of.
        is_own = receipt.key in self._own_keys or self._own_keys[0] in receipt.keys
        if not is_own or receipt.log != self._log or not receipt.is_genuine:
            raise BadRecord(receipt.number, "its receipt is not signed by the server's key")
        seen = self._hashes.get(receipt.number)
        if seen is None or seen.hex() != receipt.hash:
            raise BadRecord(receipt.number, "the server signed another history than it sent")
        if self.receipt is None or receipt.number >= self.receipt.number:
            self.receipt = receipt
