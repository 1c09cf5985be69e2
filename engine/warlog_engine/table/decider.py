"""Seats, entropy, chat and concession; everything else goes to the ruleset."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from msgspec.structs import replace

from warlog_engine.choices import Bot, Choice, Option, random_bot
from warlog_engine.contract import AnyRuleset, Explanation, ManySided, Prompt
from warlog_engine.play import Play
from warlog_engine.table import model, story
from warlog_engine.table.model import TableState
from warlog_engine.text import MAX_NAME, quoted, text_fault
from warlog_engine.view import Outcome, Owed, Presentation, Seat, Summary, View, Viewer
from warlog_engine.vocabulary import (
    DICE_EVENTS,
    SERVER,
    Command,
    DiceFixed,
    EntropyGiven,
    Event,
    Json,
    Refusal,
    Rolled,
    Vocabulary,
    parse,
    plain,
)

REVISION = 1

_OWN_COMMANDS = frozenset(model.COMMANDS)
_OWN_EVENTS = frozenset((*model.EVENTS, EntropyGiven, DiceFixed))
_ENTROPY = re.compile(f"(?:[0-9a-fA-F]{{2}}){{0,{model.MAX_ENTROPY_BYTES}}}")


class Table:
    def __init__(self, ruleset: AnyRuleset) -> None:
        self._ruleset = ruleset
        self.commands = Vocabulary[Command]("command", (*model.COMMANDS, *ruleset.commands))
        self.events = Vocabulary[Event]("event", (*DICE_EVENTS, *model.EVENTS, *ruleset.events))

    @property
    def revisions(self) -> dict[str, int]:
        return {"table": REVISION, self._ruleset.id: self._ruleset.revision}

    @property
    def bots(self) -> Mapping[str, Bot]:
        return {"random": random_bot, **self._ruleset.bots}

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        if name != "preview":
            return self._ruleset.query(name, arguments)
        setup = self.prepare({"options": arguments})
        state = setup if isinstance(setup, Refusal) else self.open(setup)
        return state if isinstance(state, Refusal) else {"view": self.view(state, None)}

    def prepare(self, request: Json) -> Json | Refusal:
        asked = parse(request, model.Request, "battle request")
        if isinstance(asked, Refusal):
            return asked
        for bot in asked.bots:
            if bot and bot not in self.bots:
                return Refusal(
                    "unknown_bot", f"There is no bot {quoted(bot)}; try {', '.join(self.bots)}."
                )
        game = self._ruleset.prepare(asked.options)
        if isinstance(game, Refusal):
            return game
        if isinstance(opened := self._ruleset.open(game), Refusal):
            return opened
        sides = self._ruleset.sides(opened)
        if len(asked.bots) > len(sides):
            return Refusal(
                "bad_setup", f"This battle has {len(sides)} seats, not {len(asked.bots)}."
            )
        seats = [model.SeatPlan(side, bot or "") for side, bot in zip_longest(sides, asked.bots)]
        title = asked.title or f"A battle of {self._ruleset.name}"
        return plain(model.Setup(title, seats, game, asked.chats, asked.chat_length))

    def open(self, setup: Json) -> TableState | Refusal:
        plan = parse(setup, model.Setup, "setup")
        if isinstance(plan, Refusal):
            return plan
        if fault := text_fault("title", plan.title, model.MAX_TITLE):
            return Refusal("bad_text", fault)
        game = self._ruleset.open(plan.game)
        if isinstance(game, Refusal):
            return game
        sides = [seat.side for seat in plan.seats]
        if sides != self._ruleset.sides(game) or len(set(sides)) < 2:
            return Refusal("bad_setup", "The seats are not those of this game's sides.")
        if all(seat.bot for seat in plan.seats):
            return Refusal("bad_setup", "House bots give no entropy, so one seat needs a guest.")
        seats = tuple(
            Seat(seat.side, f"House bot ({seat.bot})" if seat.bot else "", bot=seat.bot)
            for seat in plan.seats
        )
        return TableState(
            summary=Summary(plan.title, self._ruleset.id, "open", seats),
            entropy=["" if seat.bot else None for seat in seats],
            chats=[0] * len(seats),
            chat_quota=plan.chats,
            chat_length=plan.chat_length,
            game=game,
        )

    def resolve(self, command: Command) -> Command | Refusal:
        return command if type(command) in _OWN_COMMANDS else self._ruleset.resolve(command)

    def decide(self, state: TableState, seat: int, command: Command, play: Play) -> Refusal | None:
        if type(command) is model.Abandon:
            return self._abandon(state, seat, command, play)
        if not 0 <= seat < len(state.summary.seats):
            return Refusal("unknown_seat", f"There is no seat {seat}.")
        if type(command) in _OWN_COMMANDS:
            refusal = self._decide_own(state, seat, command, play)
        elif state.summary.status == "open":
            refusal = Refusal("not_started", "Play starts once every seat has given its entropy.")
        else:
            refusal = self._ruleset.decide(state.game, seat, command, play)
        if refusal is None and state.summary.status == "running":
            result = self._ruleset.result(state.game)
            if result is not None:
                self._end(state, play, *result)
        return refusal

    def _end(self, state: TableState, play: Play, reason: str, winner: int | None) -> None:
        self._ruleset.finish(state.game, play)
        play.emit(model.Ended(reason, winner))

    def _abandon(
        self, state: TableState, seat: int, command: model.Abandon, play: Play
    ) -> Refusal | None:
        if seat != SERVER:
            return Refusal("not_allowed", "Only the server closes an idle battle; you may concede.")
        owing = [prompt.seat for prompt in self.waiting(state)]
        play.emit(model.Lapsed(command.seconds, owing))
        if state.summary.status == "open":
            play.emit(model.Ended("abandoned"))
        elif len(owing) == 1 and _sides(state) == 2:
            self._end(state, play, "forfeit", 1 - state.summary.seats[owing[0]].side)
        else:
            self._end(state, play, "abandoned", None)
        return None

    def _decide_own(
        self, state: TableState, seat: int, command: Command, play: Play
    ) -> Refusal | None:
        if isinstance(command, model.Sit):
            return _sit(state, seat, command, play)
        if state.summary.seats[seat].free:
            return Refusal("not_seated", "Nobody has taken that seat.")
        if isinstance(command, model.GiveEntropy):
            return self._give_entropy(state, seat, command, play)
        if isinstance(command, model.Chat):
            return _chat(state, seat, command, play)
        side, is_running = state.summary.seats[seat].side, state.summary.status == "running"
        if is_running and _sides(state) > 2 and isinstance(self._ruleset, ManySided):
            return self._ruleset.withdraw(state.game, side, play)
        play.emit(model.Conceded(seat))
        if state.summary.status == "open":
            play.emit(model.Ended("abandoned"))
        else:
            self._end(state, play, "concession", 1 - side)
        return None

    def _give_entropy(
        self, state: TableState, seat: int, command: model.GiveEntropy, play: Play
    ) -> Refusal | None:
        if state.entropy[seat] is not None:
            return Refusal("wrong_phase", "A seat gives its entropy once, before play.")
        if not _ENTROPY.fullmatch(command.value):
            return Refusal(
                "malformed", f"Entropy is up to {model.MAX_ENTROPY_BYTES} bytes, in hex."
            )
        play.emit(EntropyGiven(seat, command.value.lower()))
        given = [value for value in state.entropy if value is not None]
        if len(given) == len(state.entropy):
            play.fix_dice(given)
            self._ruleset.start(state.game, play)
        return None

    def evolve(self, state: TableState, event: Event) -> None:
        if type(event) in _OWN_EVENTS:
            _evolve_own(state, event)
        else:
            self._ruleset.evolve(state.game, event)

    def waiting(self, state: TableState) -> list[Prompt]:
        if state.summary.status == "running":
            return self._ruleset.waiting(state.game)
        if state.summary.status == "ended":
            return []
        nothing = {"type": "entropy", "value": ""}
        return [
            Prompt(f"entropy-{seat}", seat, "entropy", "Add your entropy to the dice", nothing)
            for seat, sitter in enumerate(state.summary.seats)
            if not sitter.free and state.entropy[seat] is None
        ]

    def options(self, state: TableState, prompt: Prompt, partial: Json) -> Choice | Refusal:
        if state.summary.status == "running":
            return self._ruleset.options(state.game, prompt, partial)
        decline = Option("Add none, and trust the others' entropy", prompt.default, done=True)
        return Choice(prompt.id, "confirm", prompt.label, [decline])

    def units(self, state: TableState) -> int:
        return self._ruleset.units(state.game)

    def has_secrets(self, state: TableState) -> bool:
        return self._ruleset.has_secrets(state.game)

    def summary(self, state: TableState) -> Summary:
        return state.summary

    def view(self, state: TableState, viewer: Viewer) -> View:
        summary = state.summary
        scene = self._ruleset.scene(state.game, viewer)
        return View(
            title=summary.title,
            ruleset=summary.ruleset,
            status=summary.status,
            seats=summary.seats,
            prompts=self._owed(state),
            board=scene.board,
            pieces=scene.pieces,
            zones=scene.zones,
            panels=scene.panels,
            cards=scene.cards,
            seat=viewer,
            outcome=summary.outcome,
            faces=scene.faces,
        )

    def present(self, state: TableState, events: Sequence[Event], viewer: Viewer) -> Presentation:
        out = Presentation()
        for event in events:
            if type(event) in _OWN_EVENTS:
                story.present(state.summary, event, out)
            else:
                self._ruleset.present(state.game, event, viewer, out)
        out.patch["prompts"] = self._owed(state)
        return out

    def explain(self, state: TableState, events: Sequence[Event], roll: Rolled) -> Explanation:
        told = self._ruleset.explain(state.game, events, roll)
        player = story.player(state.summary.seats[roll.seat])
        return replace(told, who=f"{player}, for {told.who}" if told.who else player)

    def _owed(self, state: TableState) -> list[Owed]:
        return [Owed(p.id, p.seat, p.kind, p.label, p.piece) for p in self.waiting(state)]


def _sides(state: TableState) -> int:
    return len({seat.side for seat in state.summary.seats})


def _sit(state: TableState, seat: int, command: model.Sit, play: Play) -> Refusal | None:
    if not (sitter := state.summary.seats[seat]).free:
        return Refusal("seat_taken", f"Seat {seat} is taken, by {sitter.name}.")
    if any(other.guest == command.guest for other in state.summary.seats):
        return Refusal("already_seated", "You already have a seat in this battle.")
    if fault := text_fault("name", command.name, MAX_NAME):
        return Refusal("bad_text", fault)
    play.emit(model.Seated(seat, command.guest, command.name))
    return None


def _chat(state: TableState, seat: int, command: model.Chat, play: Play) -> Refusal | None:
    if fault := text_fault("message", command.text, state.chat_length):
        return Refusal("bad_text", fault)
    if state.chats[seat] >= state.chat_quota:
        return Refusal("chat_quota", f"A seat may send {state.chat_quota} messages in a battle.")
    play.emit(model.Said(seat, command.text))
    return None


def _evolve_own(state: TableState, event: Event) -> None:
    summary = state.summary
    match event:
        case model.Seated(seat, guest, name):
            seats = list(summary.seats)
            seats[seat] = replace(seats[seat], guest=guest, name=name)
            state.summary = replace(summary, seats=tuple(seats))
        case EntropyGiven(seat, value):
            state.entropy[seat] = value
        case DiceFixed():
            state.summary = replace(summary, status="running")
        case model.Said(seat):
            state.chats[seat] += 1
        case model.Ended(reason, winner):
            outcome = Outcome(reason, story.ending(summary.seats, reason, winner), winner)
            state.summary = replace(summary, status="ended", outcome=outcome)
