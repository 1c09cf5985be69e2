"""Verifications, audits and reviews in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from warlog_engine.chance.odds import percent
from warlog_engine.registry import HOSTS
from warlog_engine.text.strings import counted, listed
from warlog_engine.view import SIDE_NAMES
from warlog_replay.audit import Audit
from warlog_replay.findings import AuditedRoll
from warlog_replay.ladder import Standing
from warlog_replay.luck import Luck
from warlog_replay.players import Caveat, name_of, player_line, witness_line
from warlog_replay.review import Review, Total
from warlog_replay.signing import fingerprint, pledged
from warlog_replay.verify import LadderReport, Played, Report, Verdict

_LEAD_ROWS = 15
_HEADLINES = {
    Verdict.VERIFIED: "verified",
    Verdict.INVALID: "INVALID",
    Verdict.UNREADABLE: "not a readable log",
    Verdict.PARTIAL: "sound as far as it can be checked",
}
_CAVEATS = {
    "unsigned": "play began with no key for {}, so the server could move in that seat.",
    "key_changed": "the key of {} was changed without its consent.",
    "handover": "the key of {} consented to a change of key.",
    "missed": "a roll went on without an answer from {}, so it is witnessed for nobody.",
    "timeout": "time ran out, and the server moved for {}.",
    "reseated": "the seat of {} changed hands.",
    "other_history": "{} logged the server's signature over ANOTHER HISTORY.",
}


def headline(report: Report) -> str:
    text = _HEADLINES[report.verdict]
    if report.bad_record is not None:
        return f"{text} at record {report.bad_record}: {report.problem}"
    return f"{text}: {report.problem}" if report.problem else text


def details(report: Report) -> list[str]:
    if report.verdict is Verdict.UNREADABLE:
        return []
    lines: list[str] = []
    if report.verdict is not Verdict.INVALID and report.ladder:
        lines += _ladders(report.ladder)
    elif report.verdict is not Verdict.INVALID:
        counts = f"{counted(report.records, 'record')}, {counted(report.rolls, 'open roll')}"
        if (hosted := report.hosted) and hosted.battles:
            counts += f"; {counted(hosted.battles, 'battle')} checked against it"
        noun = "Practice battle" if report.practice else report.kind.capitalize()
        lines.append(f"{noun} {report.battle}: {counts}. {report.outcome or ''}".rstrip())
        if hosted:
            lines += hosted.notes or [HOSTS[report.kind].nothing_by_hand]
            lines += _battles(hosted.played)
        if report.rated:
            lines.append(
                "It is rated: give it with the ladder's archive to see that it is counted."
            )
        if report.acts:
            acts = counted(len(report.acts), "record")
            lines.append(f"A referee acted in {acts}: `warlog audit` lists each, with its reason.")
    lines += report.unchecked + _players(report) + _warnings(report)
    lines += [
        f"Seat {n}'s moves are all signed by the key you expected." for n in report.players_checked
    ]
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


def standings(shown: Sequence[Standing]) -> list[str]:
    rows = (
        f"{one.rank or '-':>4}  {one.rating:>6}  {one.won:>4}  {one.drawn:>5}  {one.lost:>4}  "
        f"{one.name or '(banned or erased)'}"
        for one in shown
    )
    return ["Rank  Rating   Won  Drawn  Lost  Player", *rows] if shown else []


def _ladders(found: LadderReport) -> Iterator[str]:
    for ruleset, shown in found.standings.items():
        battles = counted(sum(one.ruleset == ruleset for one in found.results), "battle")
        yield f"The ladder of {ruleset}: {counted(len(shown), 'rating')} recomputed from {battles}."
        yield from (f"  {line}" for line in standings(shown))
    yield f"Every player's mu and sigma agree with the server's to within {found.tolerance:f}."
    yield from found.notes
    yield from _battles(found.played)


def _players(report: Report) -> list[str]:
    lines = []
    for player in report.players:
        lines.append(
            player_line(player, report.names, report.rolls, report.caveats, report.house_bots)
        )
        if player.key is not None:
            own = fingerprint(bytes.fromhex(player.key))
            lines.append(f"  Seat {player.seat}'s key has the fingerprint {own}.")
    return lines


def _battles(played: Sequence[Played]) -> Iterator[str]:
    """One by one only where something is missing, since there may be thousands."""
    whole = 0
    played = [one for one in played if one.caveats or any(p.moves for p in one.players)]
    for one in played:
        lacks = (p.signed < p.moves or p.rolls_witnessed < one.rolls for p in one.players)
        if not (one.caveats or any(lacks)):
            whole += 1
            continue
        yield f"In the battle of {one.place}, {one.battle}:"
        for player in one.players:
            yield f"  {player_line(player, one.names, one.rolls, one.caveats, one.house_bots)}"
        yield from (f"  {line}" for line in _caveats(one.caveats, one.names))
    if played:
        battles = f"{whole} of {counted(len(played), 'battle')}"
        yield f"In {battles}, every move is signed and the players witnessed every roll."


def _caveats(caveats: Sequence[Caveat], names: Sequence[str]) -> Iterator[str]:
    alike = defaultdict(list)
    for one in caveats:
        if one.seat is not None:
            alike[one.kind, one.seat].append(str(one.record))
    for (kind, seat), numbers in alike.items():
        where = f"Record{'s' * (len(numbers) > 1)} {listed(numbers)}"
        yield f"{where}: {_CAVEATS[kind].format(name_of(names, seat))}"


def _warnings(report: Report) -> list[str]:
    faults = [
        f"Record {number} is a fault: the server used up a dice key without showing a roll."
        for number in report.faults
    ]
    lines = [*_caveats(report.caveats, report.names), *faults, *_restores(report.restores)]
    if practice := report.practice:
        origin = f"record {practice.record} of battle {practice.log}"
        lines.append(f"This is practice from {origin}. It proves only the play since then.")
    if removed := report.texts_removed:
        where = f"{counted(len(removed), 'record')}, beginning with record {removed[0]}"
        lines.append(f"Typed text was removed from {where}. That changes no move or die.")
    return lines


def _witnessing(audit: Audit, roll: AuditedRoll) -> list[str]:
    lines = [witness_line(audit.seats, [one.seat for one in roll.witnesses], roll.missing)]
    if roll.away:
        lines.append(f"Away: {listed(name_of(audit.seats, seat) for seat in roll.away)}.")
    if roll.would_have_been:
        lines.append(f"With every answer it would have been {_numbers(roll.would_have_been)}.")
    return lines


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
    lines += ["", *_witnessing(audit, roll), "", *_proof(audit, roll), ""]
    earlier = (one for one in report.caveats if one.record <= roll.record)
    lines += _caveats(
        [one for one in earlier if one.kind not in ("missed", "timeout")], audit.seats
    )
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
        *_salt(audit, roll),
        f"Stream   HMAC-SHA256(key, salt + counter), from byte {roll.stream_offset}: "
        + _numbers(roll.stream_bytes),
        f"         Each {unit} under {span - span % roll.sides} gives a face, "
        f"value mod {roll.sides} + 1: {_numbers(roll.recomputed)}",
        "         The recomputed faces match the log."
        if agrees
        else f"         They do NOT match the log, which shows {_numbers(roll.faces)}.",
    ]


def _salt(audit: Audit, roll: AuditedRoll) -> Iterator[str]:
    yield f"Salt     {audit.salt}"
    yield "         From the battle's id and the players' entropy."
    for one in roll.witnesses:
        is_pledged = pledged(bytes.fromhex(one.value)).hex() == one.pledge
        yield f"Value {one.seat}".ljust(9) + one.value
        name = name_of(audit.seats, one.seat)
        yield f"         It is {'NOT ' * (not is_pledged)}the one that {name} had pledged."
    if roll.witnesses:
        yield f"Mixed    {roll.salt}"
        yield "         The hash of that salt and the values. It is this stream's salt."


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
            if rolls is audit.rolls:
                lines.append(f"  {' '.join(_witnessing(audit, roll))}")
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
    return [
        *lines,
        "",
        *_players(report),
        *_warnings(report),
        f"The whole log: {headline(report)}.",
    ]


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


def review_in_words(review: Review) -> list[str]:
    lines = [f"Review of battle {review.battle}", *filter(None, [review.verdict]), "", "The lead"]
    for one in (
        review.standings[:-1][:: len(review.standings) // _LEAD_ROWS + 1] + review.standings[-1:]
    ):
        shares = zip(SIDE_NAMES, one.lead, strict=False)
        bar = "".join(
            mark * round(share / 2.5) for mark, share in zip("#.+-", one.lead, strict=False)
        )
        told = ", ".join(f"{name} {share:.0f}" for name, share in shares)
        lines.append(f"{one.record:>7}  {bar:<41} {told}")
    lines += [review.lead_note, "", "Turning points"]
    lines += [f"{one.record:>7}  {one.title}. {one.text}" for one in review.turning_points]
    lines += ["", "Luck and play"]
    for name, own in zip(SIDE_NAMES, review.sides, strict=False):
        if review.measure == "rolls":
            lines.append(f"  {name} rolled {_total(own.dealt)}")
            continue
        lines.append(f"  {name}: luck {_signed(own.luck)}, play {_signed(own.play)}")
        lines += [f"    Dealt {_total(own.dealt)}", f"    Took {_total(own.taken)}"]
    return [*lines, review.luck_note]


def _signed(exact: str | Fraction) -> str:
    return f"{float(Fraction(exact)):+.1f}"


def _total(total: Total) -> str:
    expected = Fraction(total.expected)
    rest = total.amount - expected - Fraction(total.luck)
    parts = f"{float(expected):.1f} expected, {_signed(total.luck)} from the dice"
    return f"{total.amount}: {parts}" + f", {_signed(rest)} from reactions" * bool(rest)
