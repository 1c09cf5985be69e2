"""Why a battle was won or drawn."""

from warlog_engine.damn.model.script import Rule
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import objectives, rounds


def explain_result(battle: Battle) -> str:
    if battle.result is None:
        return ""
    is_won = battle.result.winner is not None
    if battle.result.reason == "elimination":
        return f"No {'other ' * is_won}side has a unit left to fight with."
    if battle.result.reason == "round_limit":
        return f"When the last round ended, {_on_points(battle, is_won=is_won)}."
    rule = battle.scenario.by_key.get(battle.scenario.last_told)
    if battle.objective.rounds < rounds.ROUNDS_TO_HOLD and isinstance(rule, Rule):
        return rule.victory or f"{rule.name}."
    return f"They held the objective for {rounds.ROUNDS_TO_HOLD} rounds in a row."


def _on_points(battle: Battle, *, is_won: bool) -> str:
    points = objectives.scores(battle)
    ranked = sorted((points[side], battle.scores[side]) for side in rounds.survivors(battle))
    (second_score, second_destroyed), (score, destroyed) = ranked[-2:]
    if score > second_score:
        return f"they had the most Score: {score} to {second_score}"
    level = f"Score was level at {score}, and " * (score > 0)
    if is_won:
        return f"{level}they had destroyed the most: {destroyed} Build Points to {second_destroyed}"
    return f"{level}no side had destroyed more than the next: {destroyed} Build Points each"
