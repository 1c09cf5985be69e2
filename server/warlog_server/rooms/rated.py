"""What a rated battle refuses, since whoever was losing could escape the result by it."""

from collections import Counter

from warlog_engine.vocabulary import Refused
from warlog_replay.journal import Journal
from warlog_replay.records import Pledge
from warlog_server.rooms.history import History
from warlog_server.settings import Settings


def check_key(journal: Journal, seat: int, pledge: object) -> None:
    """A battle does not count if a key changed in it without consent."""
    if isinstance(pledge, Pledge) and journal.pledges.key_of(seat) not in (None, pledge.key):
        raise Refused(
            "key_fixed",
            "A rated battle is played with the key that began it. Play where you began, "
            "or bring that key here with your own link or seed.",
        )


def check_share(journal: Journal, history: History, seat: int, settings: Settings) -> None:
    """A full log is abandoned, so its second half is closed to a seat that flooded the first."""
    records = journal.number - journal.unseen
    if 2 * records >= settings.max_records or 2 * journal.size >= settings.max_log_bytes:
        sent = Counter(sender for sender, _ in history.accepted)
        if sent[seat] > 2 * sent[1 - seat]:
            raise Refused("log_full", "You have used your share of this rated battle's log.")
