"""What a battle did to each pilot, for its last record and for a campaign."""

from warlog_engine.penance.model import events
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import stats


def debrief(battle: Battle, casket: Casket) -> events.Debriefed:
    bosses = battle.bosses_against(casket) if battle.round else []
    return events.Debriefed(
        casket=casket.id,
        seat=casket.seat,
        grit=stats.grit(casket),
        max_grit=stats.max_grit(casket),
        survived=not casket.pilot_killed,
        casket_destroyed=casket.destroyed,
        damage_taken=casket["damage_taken"],
        checks_passed=casket["checks_passed"],
        checks_failed=casket["checks_failed"],
        allies_lost=casket["allies_lost"],
        reached_ten_taint=casket["corruption_saves"] > 0,
        bosses_met=[boss.loadout.name for boss in bosses],
        bosses_defeated=[boss.loadout.name for boss in bosses if boss.destroyed],
        severe_injuries=[wound for wound in casket.wounds if wound in stats.SEVERE],
        traumas=[wound for wound in casket.wounds if wound in stats.TRAUMA],
        new_wounds=casket.wounds[len(casket.pilot.wounds) :],
        mutations=list(casket.mutations),
    )
