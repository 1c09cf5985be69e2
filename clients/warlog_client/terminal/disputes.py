"""What a referee reads before ruling on a dispute."""

from warlog_engine.terms import Dispute
from warlog_replay import audit, logfile, rebuild, wording


def evidence(dispute: Dispute, file: bytes) -> list[str]:
    """The story of the disputed record, and the audit of its rolls."""
    log = logfile.load(file)
    found = audit.audit(log)
    rolls = [
        one for one in found.rolls if dispute.roll == one.number or dispute.record == one.record
    ]
    record = rolls[0].record if rolls else dispute.record
    if record is None or record >= len(log.entries):
        return [f"That battle has no {dispute.subject}, as far as this link may see it."]
    story = [line for one in rebuild.replay(log, record).story[-1:] for line in one.lines]
    audits = [line for roll in rolls for line in ("", *wording.roll_in_words(found, roll))]
    return [
        f"Disputed, {dispute.subject}: {dispute.reason}",
        "",
        f"Record {record}",
        *story,
        *audits,
    ]
