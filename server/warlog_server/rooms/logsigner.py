"""The server's signatures over one log: fresh receipts, but only the stored seal."""

from warlog_replay.receipts import Receipt
from warlog_replay.records import BadRecord, Entry
from warlog_server.node import Node
from warlog_server.store import seals


class LogSigner:
    def __init__(self, log: str, node: Node) -> None:
        self.seal: Receipt | None = None
        self._log, self._node = log, node

    async def load_seal(self, last: Entry) -> None:
        """Call it with the last of any records that are read, before they are shown."""
        node = self._node
        self.seal = await seals.keep(node.store, self._log, last, node.signer) or self.seal

    def sign(self, log: str, number: int, head: bytes, *, final: bool) -> Receipt:
        if not final:
            return self._node.signer.sign(log, number, head, final=False)
        if self.seal is None or self.seal.hash != head.hex():
            raise BadRecord(number, "it has no seal")
        return self.seal
