"""What a battle's own referee may do beyond ruling: narrate, roll, and act on the game itself."""

from msgspec.structs import replace

from warlog_engine.contract import AnyRuleset, Staged
from warlog_engine.forms import Field, Form
from warlog_engine.table import model
from warlog_engine.table.context import Context
from warlog_engine.table.refereeing import check_signed
from warlog_engine.text.strings import text_fault
from warlog_engine.view import REFEREE
from warlog_engine.vocabulary import Command, Official, Refusal

POOL = "referee"
"""The purpose of a roll that the referee makes for its own sake."""
_RUNNING_NEUTRALS = "Running the neutral forces"
NOT_STARTED = Refusal("not_started", "That must wait until every player is here.")
_OWN_ACTS = (
    Form("narrate", "Narrate", blanks=(Field("text", "What happens", "text"),), reason="Narration"),
    Form(
        "roll_pool",
        "Roll dice",
        blanks=(
            Field("dice", "Dice", "number", 1, least=1, most=model.MOST_DICE),
            Field("sides", "Sides", "number", 6, least=2, most=model.MOST_SIDES),
            Field(
                "need",
                "Lowest face that succeeds (empty adds them up)",
                "number",
                least=1,
                most=model.MOST_SIDES,
                is_optional=True,
            ),
        ),
        waits_for=("open",),
    ),
)


def acts(ruleset: AnyRuleset) -> list[Form]:
    forms = (*_OWN_ACTS, *(ruleset.acts() if isinstance(ruleset, Staged) else ()))
    return [replace(form, who="referee") for form in forms]


def decide(context: Context, command: Command) -> Refusal | None:
    state, play = context.state, context.play
    if not state.has_own_referee:
        return Refusal("not_allowed", "Only a battle's own referee may do that, not an organiser.")
    signed = model.Intervened(state.summary.terms.referee, _RUNNING_NEUTRALS)
    if isinstance(command, Official):
        if refusal := check_signed(context, command):
            return refusal
        signed = model.Intervened(command.by, command.reason)
    if refusal := _act(context, command):
        return refusal
    play.announce(signed)
    return None


def _act(context: Context, command: Command) -> Refusal | None:
    state, play = context.state, context.play
    if isinstance(command, model.Narrate):
        if fault := text_fault("narration", command.text, model.MAX_NARRATION):
            return Refusal("bad_text", fault)
        play.emit(model.Narrated(command.text))
        return None
    if state.summary.status == "open":
        return NOT_STARTED
    if not isinstance(command, model.RollPool):
        return context.ruleset.decide(state.game, REFEREE, command, play)
    if command.need > command.sides:
        return Refusal("out_of_range", f"No face of a d{command.sides} reaches {command.need}.")
    nobody = len(state.summary.seats)
    play.roll([(POOL, command.dice)], POOL, nobody, need=command.need, sides=command.sides)
    return None
