"""Why a battle was won or drawn."""

from warlog_engine.penance.model.state import Battle


def explain_result(battle: Battle) -> str:
    if battle.result is None:
        return ""
    winner = battle.result.winner
    if battle.result.reason == "elimination":
        return f"No {'enemy ' * (winner is not None)}Casket is left standing."
    shares = [f"{left} of {whole}" for left, whole in zip(*battle.strength(), strict=True)]
    ahead, behind = reversed(shares) if winner else shares
    who = "both sides had the same" if winner is None else "they had the larger"
    return f"When the last round ended, {who} share of their cards left: {ahead}, against {behind}."
