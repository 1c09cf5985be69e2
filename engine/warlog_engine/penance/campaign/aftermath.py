"""What a mission leaves on a pilot's sheet: wounds, mutations, and Grit gained and lost."""

from warlog_engine.campaign.context import Context
from warlog_engine.penance.campaign.sheets import PilotSheet
from warlog_engine.penance.model import events
from warlog_engine.penance.model.profiles import MOST_BOSSES
from warlog_engine.penance.rules import stats
from warlog_engine.penance.words import named
from warlog_engine.text.names import ascii_key
from warlog_engine.text.strings import counted

HEAVY_DAMAGE, MISSIONS_INJURED, CHECKS_PASSED = 15, 3, 5
CHECKS_FAILED, ALLIES_LOST = 3, 2


def _swings(pilot: PilotSheet, told: events.Debriefed) -> list[tuple[int, str]]:
    """Each counts once a mission. `pilot` is the sheet from before it."""
    carried = [id for id, count in pilot.injuries.items() if count + 1 == MISSIONS_INJURED]
    traumas = [wound for wound in told.new_wounds if wound in stats.TRAUMA]
    has_endured = told.damage_taken >= HEAVY_DAMAGE and not told.casket_destroyed
    gains = {
        f"surviving {told.damage_taken} damage": has_endured,
        f"defeating {' and '.join(told.bosses_defeated)}": told.bosses_defeated,
        f"{MISSIONS_INJURED} missions with {' and '.join(map(named, carried))}": carried,
        f"passing {told.checks_passed} Grit checks": told.checks_passed >= CHECKS_PASSED,
    }
    losses = {
        f"failing {told.checks_failed} Grit checks": told.checks_failed >= CHECKS_FAILED,
        f"seeing {told.allies_lost} allies destroyed": told.allies_lost >= ALLIES_LOST,
        f"suffering {' and '.join(map(named, traumas))}": traumas,
        "reaching 10 Taint": told.reached_ten_taint,
    }
    return [
        (sign, why)
        for sign, among in ((1, gains), (-1, losses))
        for why, is_so in among.items()
        if is_so
    ]


def debrief(context: Context, before: PilotSheet, told: events.Debriefed) -> None:
    checks = {
        "failed_checks": told.checks_failed,
        "failed_in_all": before.failed_in_all + told.checks_failed,
    }
    if not told.survived:
        context.change(before, "Killed in action.", is_dead=True, **checks)
        return
    failed = counted(told.checks_failed, "Grit check")
    pilot = context.change(
        before,
        f"Survives mission {before.missions + 1}, failing {failed}.",
        missions=before.missions + 1,
        injuries={id: count + 1 for id, count in before.injuries.items()},
        **checks,
    )
    for wound in told.new_wounds:
        if wound in stats.SEVERE:
            injuries = dict[str, int](pilot.injuries.items()) | {wound: 0}
            pilot = context.change(pilot, f"Severe Injury: {named(wound)}.", injuries=injuries)
        elif wound in stats.TRAUMA:
            text = f"Trauma: {named(wound)}. Maximum Grit is now {pilot.max_grit - 1}."
            pilot = context.change(pilot, text, traumas=(*pilot.traumas, wound))
    for name, word, gained in (
        ("mutations", "Mutation:", told.mutations),
        ("bosses_met", "Meets", told.bosses_met),
        ("bosses_beaten", "Beats", told.bosses_defeated),
    ):
        for one in gained:
            if ascii_key(one) in map(ascii_key, getattr(pilot, name)):
                continue
            held = (*getattr(pilot, name), one)[-MOST_BOSSES:]
            pilot = context.change(pilot, f"{word} {named(one)}.", **{name: held})
    if swings := _swings(before, told):
        was = before.grit_in_play
        grit = max(0, min(pilot.max_grit, was + sum(sign for sign, _ in swings)))
        reasons = "; ".join(f"{'+' if sign > 0 else '−'}1 for {why}" for sign, why in swings)
        context.change(
            pilot, f"Grit {was} → {grit}, {named(stats.grit_band_at(grit))}: {reasons}.", grit=grit
        )
