"""Who is in a campaign, and the organiser's own acts."""

from collections.abc import Iterable

from msgspec.structs import replace

from warlog_engine.campaign import corrections, model
from warlog_engine.campaign.evolve import OFFICIAL
from warlog_engine.campaign.ledger import Ledger
from warlog_engine.campaign.model import MAX_ENTRANTS, MOST_DEEDS, Campaign, Sheet
from warlog_engine.campaign.rules import Chronicle
from warlog_engine.files.datafiles import find
from warlog_engine.hosting import core as hosting
from warlog_engine.hosting.core import ORGANISER
from warlog_engine.table.players import check_entropy
from warlog_engine.text.names import lookalike_fault, same
from warlog_engine.text.strings import MAX_NAME, quoted
from warlog_engine.vocabulary import EntropyGiven, Refused, accepted, parse, plain


def give_entropy(ledger: Ledger, command: hosting.GiveEntropy) -> None:
    if ledger.state.summary.status != "open" or ledger.seat in ledger.state.entropy:
        raise Refused("wrong_phase", "Each gives entropy once, before the first battle or roll.")
    accepted(check_entropy(command.value))
    ledger.play.emit(EntropyGiven(ledger.seat, command.value.lower()))


def new_name(state: Campaign, typed: str) -> str:
    name = corrections.name("name", typed, MAX_NAME)
    if same(name) == OFFICIAL:
        raise Refused("name_taken", "That name is kept for the organiser's own acts.")
    if any(same(one.name) == same(name) for one in state.entrants.values()):
        raise Refused(
            "name_taken", f"Someone has already joined as {quoted(name)}; tell the two apart."
        )
    return name


def enter(ledger: Ledger, command: model.Enter | hosting.SignUp) -> None:
    entrants, name = ledger.state.entrants, corrections.line("name", command.name, MAX_NAME)
    if len(entrants) >= MAX_ENTRANTS:
        raise Refused("full", f"A campaign has room for {MAX_ENTRANTS} entrants.")
    ledger.emit(model.Entered(len(entrants) + 1, name))
    if isinstance(command, hosting.SignUp):
        claim(ledger, hosting.Claim(len(entrants), command.guest))


def check_quota(state: Campaign, entrant: int) -> None:
    if state.deeds[state.entrants[entrant].name] >= MOST_DEEDS:
        raise Refused("change_quota", "This link has done all that one may: ask for a new link.")


def claim(ledger: Ledger, command: hosting.Claim) -> None:
    check_quota(ledger.state, ledger.known(command.entrant))
    # One guest in both seats of a battle could play neither.
    seated = [one for one in ledger.state.entrants.values() if one.guest]
    for other in [one for one in seated if one.guest == command.guest]:
        ledger.emit(model.Claimed(other.number, ""))
    ledger.emit(model.Claimed(command.entrant, command.guest))


def reissue(ledger: Ledger, command: hosting.Reissue) -> None:
    link = command.link
    entrant = ledger.known(link) if isinstance(link, int) and link != ORGANISER else None
    ledger.emit(model.Reissued(link))
    if entrant is not None and ledger.state.entrants[entrant].guest:
        ledger.emit(model.Claimed(entrant, ""))


def check_lookalikes(state: Campaign, names: Iterable[str]) -> None:
    if fault := lookalike_fault(names, (sheet.name for sheet in state.sheets.values())):
        raise Refused("name_taken", fault)


def written_out(state: Campaign, rules: Chronicle, command: model.Correct) -> model.Correct:
    """With the field and the value as the sheet has them."""
    if (sheet := state.sheets.get(command.sheet)) is None:
        return command
    field, value = corrections.read(rules.editables[type(sheet)], command.field, command.value)
    if field == "name":
        check_lookalikes(state, [str(value)])
    return replace(command, field=field, value=value)


def correct(ledger: Ledger, rules: Chronicle, command: model.Correct) -> None:
    sheet = ledger.free(Sheet, command.sheet)
    editables, field, value = rules.editables[type(sheet)], command.field, command.value
    accepted(find("field", field, editables)).check(value)
    accepted(parse(plain(sheet) | {field: value}, type(sheet), "correction"))
    if field == "owner" and isinstance(value, int) and value:
        ledger.known(value)
    was, now = corrections.shown(getattr(sheet, field)), corrections.shown(value)
    if was == now:
        raise Refused("no_change", f"{editables[field].label} is already {now}.")
    ledger.change(
        sheet, f"{editables[field].label} corrected from {was} to {now}.", **{field: value}
    )


def finish(ledger: Ledger, command: model.Finish) -> None:
    winner = None if command.winner is None else ledger.known(command.winner)
    if winner is None:
        ledger.emit(model.Won("finished", "The organiser has brought the campaign to its end."))
    else:
        ledger.win(winner, "awarded", ", by the organiser's award")
