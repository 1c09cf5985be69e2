"""Verifications and audits in plain words."""

from fractions import Fraction

from warlog_engine.chance.odds import percent
from warlog_engine.registry import HOSTS
from warlog_engine.text.strings import counted
from warlog_replay.audit import Audit
from warlog_replay.findings import AuditedRoll
from warlog_replay.luck import Luck
from warlog_replay.verify import Report, Verdict

_HEADLINES = {
    Verdict.VERIFIED: "verified",
    Verdict.INVALID: "INVALID",
    Verdict.UNREADABLE: "not a readable log",
    Verdict.PARTIAL: "sound as far as it can be checked",
}


def headline(report: Report) -> str:
    text = _HEADLINES[report.verdict]
    if report.bad_record is not None:
        return f"{text} at record {report.bad_record}: {report.problem}"
    return f"{text}: {report.problem}" if report.problem else text


def details(report: Report) -> list[str]:
    if report.verdict is Verdict.UNREADABLE:
        return []
    lines = []
    if report.verdict is not Verdict.INVALID:
        counts = f"{counted(report.records, 'record')}, {counted(report.rolls, 'open roll')}"
        if (hosted := report.hosted) and hosted.battles:
            counts += f"; {counted(hosted.battles, 'battle')} checked against it"
        noun = report.kind.capitalize()
        lines.append(f"{noun} {report.battle}: {counts}. {report.outcome or ''}".rstrip())
        if hosted:
            lines += hosted.notes or [HOSTS[report.kind].nothing_by_hand]
        if report.acts:
            acts = counted(len(report.acts), "record")
            lines.append(f"A referee acted in {acts}: `warlog audit` lists each, with its reason.")
    lines += report.unchecked + _warnings(report)
    if report.receipt_checked:
        lines.append("The receipt matches this history.")
    if report.signer is None:
        return [*lines, "The file names no signer."]
    lines.append(f"Signer's key: {report.signer}")
    lines += [f"It took over from: {key}" for key in report.earlier_keys]
    if report.signer_checked:
        which = "One of those" if report.earlier_keys else "That"
        lines.append(f"{which} is the key you expected.")
    elif report.verdict is not Verdict.INVALID:
        lines.append("The signer was not checked: pass --key with the key of the server you trust.")
    return lines


def _warnings(report: Report) -> list[str]:
    return [
        f"Record {number} is a fault: the server used up a dice key without showing a roll."
        for number in report.faults
    ] + _restores(report.restores)


def _restores(numbers: list[int]) -> list[str]:
    return [
        f"Record {number} marks a restore from a backup: the dice after it may have been seen."
        for number in numbers
    ]


def _chance(ratio: str) -> str:
    return f"{ratio} ({percent(Fraction(ratio))})"


def _numbers(values: list[int]) -> str:
    return " ".join(map(str, values))


def _result(roll: AuditedRoll) -> str:
    if roll.need:
        return counted(roll.result, "success", "successes")
    return f"a total of {roll.result}" if len(roll.kept) > 1 else str(roll.result)


def roll_in_words(audit: Audit, roll: AuditedRoll) -> list[str]:
    dice = f"{counted(len(roll.faces), 'die', 'dice')} of {roll.sides} sides"
    sources = ", ".join(f"{source.amount:+} from {source.name}" for source in roll.pool)
    lines = [
        f"Roll {roll.number} of battle {audit.battle}, in record {roll.record}",
        "",
        f"Who      {roll.who}",
        f"Why      {roll.why}",
        f"Pool     {dice}: {sources}",
        f"Faces    {_numbers(roll.faces)}" + f", read as {roll.reading}" * bool(roll.reading),
        f"Result   {_result(roll)}" + (f" (each {roll.need} or more is one)" if roll.need else ""),
    ]
    if roll.chance and roll.chance_at_least:
        or_more = _chance(roll.chance_at_least)
        lines.append(f"Chance   {_chance(roll.chance)} of exactly that; {or_more} of that or more")
    for consequence in roll.consequences:
        lines.append(f"Outcome  {consequence.text}")
        lines.append(f"         Before any die fell, its chance was {_chance(consequence.chance)}")
    report = audit.verification
    lines += ["", *_proof(audit, roll), ""]
    lines += _restores([number for number in report.restores if number < roll.record])
    return [*lines, f"The whole log: {headline(report)}."]


def _proof(audit: Audit, roll: AuditedRoll) -> list[str]:
    span = 256 if roll.sides <= 256 else 1 << 32
    unit = "byte" if span == 256 else "four bytes"
    agrees = roll.recomputed == roll.faces
    source = {
        True: "It comes from the secret that record 0 committed to.",
        False: "It does NOT come from the battle's secret.",
        None: "This is provisional: the secret it must come from is revealed when the battle ends.",
    }
    return [
        f"Key {roll.key_index}".ljust(9) + f"{roll.key}",
        "         It was promised before this command was sent."
        if roll.key_promised
        else "         It is NOT the key that was promised.",
        f"         {source[roll.key_from_secret]}",
        f"Salt     {audit.salt}",
        "         From the battle's id and the players' entropy.",
        f"Stream   HMAC-SHA256(key, salt + counter), from byte {roll.stream_offset}: "
        + _numbers(roll.stream_bytes),
        f"         Each {unit} under {span - span % roll.sides} gives a face, "
        f"value mod {roll.sides} + 1: {_numbers(roll.recomputed)}",
        "         The recomputed faces match the log."
        if agrees
        else f"         They do NOT match the log, which shows {_numbers(roll.faces)}.",
    ]


def audit_in_words(audit: Audit) -> list[str]:
    lines = [
        f"Battle      {audit.battle}",
        f"Commitment  {audit.commitment}",
        f"Secret      {audit.secret or 'not out yet, so these checks are provisional'}",
        *(f"Entropy {seat}   {value or '(none)'}" for seat, value in enumerate(audit.entropy)),
        "",
    ]
    for name, rolls in (("Roll", audit.rolls), ("Secret roll", audit.secret_rolls)):
        for roll in rolls:
            sound = roll.recomputed == roll.faces and roll.key_promised
            lines.append(
                f"{name} {roll.number} (record {roll.record}): {_numbers(roll.faces)}"
                f"{'' if sound and roll.key_from_secret is not False else ' [FAILS ITS CHECK]'}"
                f" by {roll.who}: {roll.why}"
            )
    if not (audit.rolls or audit.secret_rolls):
        lines.append("No dice have been rolled.")
    for act in audit.acts:
        lines += ["", f"REFEREE'S ACT (record {act.record}) by {act.by}: {act.reason}"]
        lines += [f"  {line}" for line in act.lines]
    for luck in audit.luck:
        lines += ["", *_luck_in_words(audit, luck)]
    if audit.luck:
        lines += ["", "Fair dice give a p-value under 0.05 about one time in twenty."]
    report = audit.verification
    return [*lines, *_warnings(report), f"The whole log: {headline(report)}."]


def _luck_in_words(audit: Audit, luck: Luck) -> list[str]:
    name = f" ({audit.seats[luck.seat]})" if 0 <= luck.seat < len(audit.seats) else ""
    whose = f"seat {luck.seat}{name}" if name or not audit.seats else "no player"
    counts = ", ".join(f"{count} × {face}" for face, count in enumerate(luck.counts, 1))
    return [
        f"Luck of {whose}, over {counted(luck.dice, 'die', 'dice')}"
        + (" (too few for the p-values to mean much)" if luck.rough else ""),
        f"  Faces  {counts}; expected {luck.expected:.1f} of each; p = {luck.p_value:.3f}",
        f"  Mean   {luck.mean:.2f}; expected {luck.expected_mean:.2f}; p = {luck.mean_p_value:.3f}",
    ]
