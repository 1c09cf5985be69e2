"""Rule ids as people read them."""

from warlog_engine.penance.model import events
from warlog_engine.penance.model.state import Battle
from warlog_engine.vocabulary import Pool

_NAMES = {
    "attack": "Attack Dice",
    "boost": "Boost",
    "breach": "Capsule Breach",
    "critical_taint": "Target at Critical Taint",
    "execution": "EXECUTION",
    "grit": "Grit check",
    "overheated": "5 or More Heat",
    "pool_limit": "Limit of Four Dice",
    "puppet": "Puppet of the Engine",
    "nova": "Taint Nova",
    "reaction": "Reactive Cards",
    "rear": "Rear Attack",
    "save": "Corruption save",
    "shell_shocked": "Shell-Shocked",
    "side_2": "On the Weapon Side",
    "side_4": "On the Rear",
    "sprinted": "Moved 6 or More Hexes",
    "target_helpless": "Target Stunned or Immobilised",
    "weapon_destroyed": "Primary Weapon Destroyed",
}

EFFECTS = {
    "exposed_weakness": "Advantage",
    "heat_spike": "it gains 1 Heat",
    "component_vulnerability": "+1 component damage",
    "neural_disruption": "it plays no reactive cards",
    "taint_overload": "its pilot flips a wound",
    "tainted_fury": "your next attack deals +2; gain 1 Heat",
    "ignore_pain": "the next damage you take is 3 less; gain 1 Heat",
    "void_step": "move 2 hexes for no SP; gain 1 Heat",
    "thermal_purge": "lose all Heat and skip the next Strain; 1 less SP for the battle",
    "resurrection": "return with 10 cards; flip 2 wounds",
    "concussion": "1 less SP next turn",
    "dislocation": "one type of card is locked for a turn",
    "bleeding": "loses a card each round",
    "broken_hand": "attacks deal 2 less",
    "burns": "+1 to each gain of Heat",
    "crushed_spine": "2 less maximum SP",
    "shattered_leg": "+1 SP a hex",
    "ruined_lungs": "starts later battles 5 cards short",
    "dread": "cannot attack an enemy's rear",
    "dissociation": "loses 1 SP on a 1 or 2 each turn",
    "clawed_limb": "+1 melee damage, 1 less maximum SP",
    "third_eye": "ignores cover, 1 less Defense",
    "void_touched": "Taint costs 1 less to spend; gains 1 a turn",
    "head": "no ranged attacks",
    "right_arm": "the primary weapon is destroyed",
    "left_arm": "no shield cards",
    "chassis": "1 less maximum SP",
    "legs": "+1 SP a hex",
}

# For each question: never asked, always asked, and asked above a threshold.
_STANDING = {
    "react": ("never react", "always ask whether to react", "react only above {} damage"),
    "reroll": ("never force a reroll", "always ask whether to force a reroll"),
    "lose": (
        "always lose cards from the draw pile",
        "always ask which cards to lose",
        "choose the cards to lose only above {} damage",
    ),
}


def standing_answer(answer: events.StandingSet) -> str:
    return _STANDING[answer.question][2 if answer.above else answer.ask].format(answer.above)


def named(rule: str) -> str:
    return _NAMES.get(rule) or rule.replace("_", " ").title()


def named_sources(declared: events.Declared, pool: Pool) -> Pool:
    camps = dict.fromkeys(declared.sources_for, "Advantage")
    camps |= dict.fromkeys(declared.sources_against, "Disadvantage")

    def source(rule: str, dice: int) -> str:
        effect = "adds a die" if dice > 0 else "cancels a die"
        return f"{named(rule)} ({camps[rule]}: {effect})" if rule in camps else named(rule)

    return [(source(rule, dice), dice) for rule, dice in pool]


def rule_name(battle: Battle, rule: str) -> str:
    """The name of a rule, or of a card in this battle."""
    for casket in battle.caskets.values():
        if rule in casket.cards:
            return casket.cards[rule].name
    return named(rule)
