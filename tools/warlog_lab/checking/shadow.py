"""Following a battle as its readers do: by folding its records, and by patching its views."""

from collections.abc import Iterable, Sequence
from typing import cast

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.contract import Prompt
from warlog_engine.table.decider import Table
from warlog_engine.view import OMNISCIENT, Board, View, Viewer, apply_patch
from warlog_engine.vocabulary import Json
from warlog_lab.checking.breaches import Breach, as_sent, blaming, require_same
from warlog_replay.checkpoints import Checkpoint
from warlog_replay.folding import Step
from warlog_replay.journal import Journal
from warlog_replay.records import Entry, read_record


class Shadow:
    """It starts where `entries` end, and raises a `Breach` once it parts from the live journal."""

    def __init__(self, entries: Sequence[Entry], viewers: Iterable[Viewer] = ()) -> None:
        self._viewers = list(dict.fromkeys([None, *viewers]))
        self._folded = Journal.open(entries[0])
        self._partial: dict[Viewer, Journal] = {}
        """From the first private event on, what each viewer's own events fold to."""
        for entry in entries[1:]:
            self._fold(entry, is_private=bool(entry.parts))
        views = {viewer: _view(self._folded, viewer) for viewer in self._viewers}
        with blaming("view", "When a client reads the first view"):
            board = self._read(as_sent(views[None])).board
        _check_board(board)
        self._patched: dict[Viewer, Json] = {one: as_sent(view) for one, view in views.items()}
        self._cards = {viewer: _cards(view) for viewer, view in views.items()}
        """Those that each viewer has been shown."""

    def follow(self, live: Journal, step: Step) -> None:
        steps = self._fold(step.entry, is_private=bool(step.private))
        words = "{path} is {one} in play, but {other} once the logged events are folded. "
        words += "Only `evolve` may change the state, and only by what its event holds."
        require_same("folding", words, live.state, self._folded.state)
        require_same("folding", words, live.dice, self._folded.dice)
        for viewer in self._viewers:
            view, shown = _view(live, viewer), live.present(step, viewer)
            patch = shown.whole_patch()
            # A finished log has its secrets in it.
            if live.summary.outcome is None and viewer != OMNISCIENT:
                if viewer in steps and self._partial[viewer].state != live.state:
                    sent = {"view": view, "story": shown.story, "patch": patch}
                    self._check_privacy(viewer, steps[viewer], sent)
                self._check_cards(viewer, view)
            apply_patch(self._patched[viewer], as_sent(patch))
            self._check_patches(viewer, view, step)
            if "board" in patch:
                _check_board(view.board)
        if steps and live.summary.outcome is None:
            self._check_has_secrets(live)

    def check_options(self, live: Journal, prompt: Prompt) -> None:
        if (partial := self._partial.get(prompt.seat)) is not None:
            with blaming("private", *_lacking(prompt.seat)):
                choice = partial.options(prompt, {})
            _require_known(prompt.seat, {"choice": live.options(prompt, {})}, {"choice": choice})

    def _fold(self, entry: Entry, *, is_private: bool) -> dict[Viewer, Step]:
        if is_private and not self._partial:
            before = Checkpoint(self._folded)
            self._partial = {one: before.open() for one in self._viewers if one != OMNISCIENT}
        with blaming("folding", "When the record is read back from the log"):
            self._folded.fold(entry, read_record(entry.public, entry.number))
        steps = {}
        for viewer, journal in self._partial.items():
            own = replace(entry, parts=() if viewer is None else entry.parts[viewer : viewer + 1])
            with blaming("private", *_lacking(viewer)):
                steps[viewer] = journal.fold(own, read_record(entry.public, entry.number))
        return steps

    def _check_privacy(self, viewer: Viewer, step: Step, sent: Json) -> None:
        journal = self._partial[viewer]
        with blaming("private", *_lacking(viewer)):
            view, shown = journal.view(viewer), journal.present(step, viewer)
            known = {"view": view, "story": shown.story, "patch": shown.whole_patch()}
        _require_known(viewer, sent, known)

    def _check_cards(self, viewer: Viewer, view: View) -> None:
        """A card that is new to a seat, and that no spectator has seen, came by a private event."""
        new = _cards(view) - self._cards[viewer] - self._cards[None]
        self._cards[viewer] |= new
        if new and viewer is not None:
            with blaming("private", *_lacking(None)):
                leaked = new & _cards(_view(self._partial.get(None, self._folded), viewer))
            if leaked:
                text = f"A spectator's view hides seat {viewer}'s card {min(leaked)!r}, but anyone "
                text += "can read it in the public events. Give its event an `audience`."
                raise Breach("private", text)

    def _check_patches(self, viewer: Viewer, view: View, step: Step) -> None:
        with blaming("view", f"When a client reads {_who(viewer)}'s view"):
            if (patched := self._read(self._patched[viewer])) == view:
                return
            # A list where a tuple is declared is no difference to a client.
            view = self._read(as_sent(view))
        kinds = ", ".join(dict.fromkeys(type(event).__name__ for event in step.seen_by(viewer)))
        words = f"In {_who(viewer)}'s view, `scene` gives {{one}} for {{path}}, but the patches "
        words += f"from `present` leave it {{other}}. The events shown were: {kinds or 'none'}."
        require_same("patches", words, view, patched)

    def _read(self, sent: Json) -> View:
        view, facts = convert(sent, View), cast(Table, self._folded.decider).facts
        return replace(view, facts=view.facts_as(facts)) if facts else view

    def _check_has_secrets(self, live: Journal) -> None:
        public, has_secrets = self._partial[None].state, live.decider.has_secrets
        _require_known(None, *({"has_secrets": has_secrets(one)} for one in (live.state, public)))
        if not has_secrets(live.state):
            words = "`has_secrets` is false, yet {path} is {one}, where public events give {other}."
            require_same("private", words, live.state, public)


def _view(journal: Journal, viewer: Viewer) -> View:
    return cast(View, journal.view(viewer))


def _check_board(board: Board) -> None:
    if len(set(map(len, board.rows))) > 1 or not all(board.rows):
        raise Breach("view", "The board's rows need one length, of at least one cell.")
    if unknown := set("".join(board.rows)) - set(board.terrain):
        raise Breach("view", f"The board's rows have {min(unknown)!r}, which its `terrain` lacks.")


def _cards(view: View) -> set[str]:
    return {card for zone in view.zones.values() for card in zone.cards}


def _who(viewer: Viewer) -> str:
    return {None: "a spectator", OMNISCIENT: "a referee"}.get(viewer, f"seat {viewer}")


def _lacking(viewer: Viewer) -> tuple[str, str]:
    lead = f"With only the events that {_who(viewer)} can see"
    return lead, "It must also work on a state that lacks the secrets."


def _require_known(viewer: Viewer, sent: Json, known: Json) -> None:
    words = f"For {_who(viewer)}, {{path}} is {{one}}, but the events that they can see give "
    require_same("private", words + "{other}. So it turns on a secret.", sent, known)
