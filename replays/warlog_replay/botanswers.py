"""What a bot that plays unattended may answer, so that its game goes on."""

from msgspec import EncodeError, json

from warlog_engine.table.model import Concede
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Json, Refused, accepted
from warlog_replay.journal import Journal

MOST_IDLE = 50
"""Commands in a row that bring the end no nearer, such as changes of a standing order."""
ONLY_IDLE = f"Its last {MOST_IDLE} commands brought the end no nearer."


def checked_answer(journal: Journal, answer: object) -> Json:
    """As it would arrive from a client. The rules have yet to see it."""
    try:
        command = json.decode(json.encode(answer))
    except (TypeError, ValueError, EncodeError, OverflowError, RecursionError):
        command = None
    if not isinstance(command, dict) or "type" not in command:
        why = f"A bot returns a command, such as an option's `command`, not {quoted(answer)}."
        raise Refused("malformed", why)
    read = accepted(journal.decider.commands.read(command))
    if not (read.prompted or isinstance(read, Concede)):
        raise Refused("not_allowed", f"The command {quoted(command['type'])} decides nothing.")
    return command
