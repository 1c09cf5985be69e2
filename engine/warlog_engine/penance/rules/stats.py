"""What a Casket's Taint, Grit, damage, wounds and mutations add up to."""

from typing import Literal

from warlog_engine.penance.model.profiles import Component, Wound
from warlog_engine.penance.model.state import Battle, Casket

MAX_TAINT = MAX_GRIT = 10
CRITICAL_TAINT = 8
DANGEROUS_HEAT = 5
HAND_SIZE = 6
STUN_SP = 2

BREAKS_AT: dict[Component, int] = {
    "head": 3,
    "right_arm": 4,
    "left_arm": 4,
    "chassis": 5,
    "legs": 6,
}
MINOR: tuple[Wound, ...] = ("concussion", "dislocation", "bleeding", "broken_hand", "burns")
SEVERE: tuple[Wound, ...] = ("crushed_spine", "shattered_leg", "ruined_lungs")
TRAUMA: tuple[Wound, ...] = ("dread", "dissociation")

TaintBand = Literal["safe", "danger", "critical"]
GritBand = Literal["shell_shocked", "green", "veteran", "hardened", "unbreakable"]
_GRIT_BANDS: tuple[tuple[int, GritBand], ...] = (
    (9, "unbreakable"),
    (7, "hardened"),
    (5, "veteran"),
    (3, "green"),
    (0, "shell_shocked"),
)


def taint_band(casket: Casket) -> TaintBand:
    if casket["taint"] >= CRITICAL_TAINT:
        return "critical"
    return "danger" if casket["taint"] >= casket.loadout.faction.danger_from else "safe"


def max_grit(casket: Casket) -> int:
    return MAX_GRIT - sum(wound in TRAUMA for wound in casket.wounds)


def grit(casket: Casket) -> int:
    return min(casket.pilot.grit, max_grit(casket))


def grit_band(battle: Battle, casket: Casket) -> GritBand | None:
    """None where Grit is not in play, as it never is for a boss."""
    if not battle.setup.grit or casket.loadout.boss:
        return None
    return grit_band_at(grit(casket))


def grit_band_at(score: int) -> GritBand:
    return next(name for least, name in _GRIT_BANDS if score >= least)


def max_sp(battle: Battle, casket: Casket) -> int:
    lost = (
        ("chassis" in casket.broken)
        + (taint_band(casket) == "critical")
        + casket["purges"]
        + ("clawed_limb" in casket.mutations)
        + 2 * ("crushed_spine" in casket.wounds)
        + (grit_band(battle, casket) == "shell_shocked")
    )
    return max(1, casket.loadout.frame.sp - lost)


def next_half_sp(battle: Battle, casket: Casket) -> int:
    lost = casket["sp_owed"] + STUN_SP * (casket["stunned"] > 0)
    return 2 * max(0, max_sp(battle, casket) - lost)


def is_aiming(casket: Casket) -> bool:
    return casket["held_still"] > 0 and not casket["hexes_moved"]


def step_cost(casket: Casket) -> int:
    """In half SP, on open ground."""
    lamed = ("legs" in casket.broken) + ("shattered_leg" in casket.wounds)
    return casket.loadout.frame.step + 2 * lamed


def extra_heat(casket: Casket) -> int:
    """Added to every gain."""
    return (taint_band(casket) == "critical") + ("burns" in casket.wounds)


def intact(casket: Casket) -> list[Component]:
    return [component for component in BREAKS_AT if component not in casket.broken]


def sp_text(halves: int) -> str:
    return f"{halves // 2}{'.5' if halves % 2 else ''} SP"
