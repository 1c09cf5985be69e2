"""Standing answers as options, on a turn and at the questions that they answer."""

from warlog_engine.choices import Option
from warlog_engine.contract import Prompt
from warlog_engine.penance.model.commands import Question, SetStanding
from warlog_engine.penance.model.events import StandingSet
from warlog_engine.penance.model.state import Battle
from warlog_engine.penance.rules import standing
from warlog_engine.penance.words import standing_answer
from warlog_engine.vocabulary import plain

_QUESTIONS: dict[Question, str] = {
    "react": "Reacting to a hit",
    "reroll": "Forcing a reroll",
    "lose": "Choosing the cards to lose",
}
_PASSES: dict[Question, str] = {
    "react": "Take the hit",
    "reroll": "Let them stand",
    "lose": "Lose from the draw pile",
}
_USUAL_THRESHOLD = 3


def _option(label: str, answer: StandingSet, note: str = "") -> Option:
    command = SetStanding(answer.question, answer.ask, answer.above)
    return Option(label, plain(command), True, note=note)


def _step(label: str, battle: Battle, seat: int, question: Question) -> Option:
    now = f"Now: {standing_answer(standing.in_force(battle, seat, question))}."
    return Option(label, plain(SetStanding(question, None)), False, note=now)


def at_question(battle: Battle, prompt: Prompt) -> list[Option]:
    """One that answers this prompt too, and the way to the rest."""
    question = next((one for one in _QUESTIONS if one == prompt.kind), None)
    if question is None:
        return []
    answer = next(
        one
        for one in standing.answers(prompt.seat, question)
        if not 0 < one.above < _USUAL_THRESHOLD and standing.covers(battle, one, battle.agenda[0])
    )
    label = f"{_PASSES[question]}, and from now on {standing_answer(answer)}"
    options = [_option(label, answer, "You can undo it on your turn, under Standing answers.")]
    if question != "reroll":
        options.append(_step("Standing answers", battle, prompt.seat, question))
    return options


def questions(battle: Battle, seat: int) -> list[Option]:
    return [_step(label, battle, seat, question) for question, label in _QUESTIONS.items()]


def changes(battle: Battle, seat: int, question: Question) -> list[Option]:
    now = standing.in_force(battle, seat, question)
    others = (one for one in standing.answers(seat, question) if one != now)
    return [_option(standing_answer(one).capitalize(), one) for one in others]
