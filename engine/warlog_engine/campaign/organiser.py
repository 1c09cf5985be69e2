"""Adding a player, correcting a sheet and finishing. A player may also sign up by link."""

from msgspec.structs import replace

from warlog_engine.campaign import corrections, model
from warlog_engine.campaign.context import Context, check_lookalikes
from warlog_engine.campaign.model import MAX_ENTRANTS, Campaign, Sheet
from warlog_engine.campaign.rules import Chronicle
from warlog_engine.files.datafiles import find
from warlog_engine.hosting.commands import Claim, SignUp
from warlog_engine.hosting.roles import ORGANISER, official
from warlog_engine.text.names import same
from warlog_engine.text.placeholders import as_typed
from warlog_engine.text.strings import MAX_NAME, quoted
from warlog_engine.vocabulary import Refused, accepted, parse, plain


def new_name(state: Campaign, typed: str) -> str:
    name = corrections.name("name", typed, MAX_NAME)
    if same(name) == official(ORGANISER):
        raise Refused("name_taken", "That name is kept for the organiser's own acts.")
    if any(same(as_typed(one.name)) == same(name) for one in state.entrants.values()):
        raise Refused(
            "name_taken", f"Someone has already joined as {quoted(name)}; tell the two apart."
        )
    return name


def enter(context: Context, command: model.Enter | SignUp) -> None:
    entrants, name = context.state.entrants, corrections.line("name", command.name, MAX_NAME)
    if len(entrants) >= MAX_ENTRANTS:
        raise Refused("full", f"A campaign has room for {MAX_ENTRANTS} entrants.")
    context.emit(model.Entered(len(entrants) + 1, name))
    if isinstance(command, SignUp):
        context.claim(Claim(len(entrants), command.guest))


def written_out(state: Campaign, rules: Chronicle, command: model.Correct) -> model.Correct:
    """With the field and the value as the sheet has them."""
    if (sheet := state.sheets.get(command.sheet)) is None:
        return command
    field, value = corrections.read(rules.editables[type(sheet)], command.field, command.value)
    if field == "name":
        check_lookalikes(state, [str(value)])
        if value == as_typed(sheet.name):
            raise Refused("no_change", f"Name is already {value}.")
    return replace(command, field=field, value=value)


def correct(rules: Chronicle, context: Context, command: model.Correct) -> None:
    sheet = context.free(Sheet, command.sheet)
    editables, field, value = rules.editables[type(sheet)], command.field, command.value
    accepted(find("field", field, editables)).check(value)
    accepted(parse(plain(sheet) | {field: value}, type(sheet), "correction"))
    if field == "owner" and isinstance(value, int) and value:
        context.known(value)
    was, now = corrections.shown(getattr(sheet, field)), corrections.shown(value)
    if was == now:
        raise Refused("no_change", f"{editables[field].label} is already {now}.")
    context.change(
        sheet, f"{editables[field].label} corrected from {was} to {now}.", **{field: value}
    )


def finish(context: Context, command: model.Finish) -> None:
    winner = None if command.winner is None else context.known(command.winner)
    if winner is None:
        context.emit(model.Won("finished", "The organiser has brought the campaign to its end."))
    else:
        context.win(winner, "awarded", ", by the organiser's award")
