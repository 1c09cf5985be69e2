"""A battle behind the decider interface: who may send what, and where it goes."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest

from msgspec import Struct, json, to_builtins
from msgspec.structs import asdict, replace

from warlog_engine.choices import Bot, Choice, OffersLazily, Option, Options, random_bot
from warlog_engine.contract import (
    Admitting,
    AnyRuleset,
    Competitive,
    Explanation,
    Prompt,
    Staged,
    TakesPacks,
)
from warlog_engine.decider.contract import Alarm
from warlog_engine.decider.deliveries import CountResult, Delivery
from warlog_engine.files.datafiles import find
from warlog_engine.guides import TRAINER, Guide, Guides, following
from warlog_engine.play import Play
from warlog_engine.table import (
    agreements,
    clocks,
    model,
    players,
    positions,
    referee_acts,
    refereeing,
    story,
    witnesses,
)
from warlog_engine.table.context import Context, sides_left
from warlog_engine.table.evolve import evolve
from warlog_engine.table.model import TableState
from warlog_engine.table.reports import reports
from warlog_engine.terms import GuideName, Terms, TimeControl
from warlog_engine.text.names import name_fault
from warlog_engine.text.strings import MAX_NAME, text_fault
from warlog_engine.view import Presentation, PublicPrompt, Seat, Summary, View, Viewer
from warlog_engine.vocabulary import (
    DICE_EVENTS,
    SERVER,
    Command,
    Credited,
    DiceFixed,
    EntropyGiven,
    Event,
    Json,
    Official,
    Refusal,
    Refused,
    Resumed,
    Rolled,
    Unprompted,
    Vocabulary,
    accepted,
    parse,
    plain,
    refusing,
)

REVISION = 2

_OWN_COMMANDS = frozenset(model.COMMANDS)
_OWN_EVENTS = frozenset((*model.EVENTS, EntropyGiven, DiceFixed))
_UNTIMED = (
    model.Chat,
    model.Narrate,
    model.RollPool,
    model.Decline,
    model.Reseat,
    model.ReplaceReferees,
)


class Table:
    setup_type = model.Setup

    def __init__(
        self, ruleset: AnyRuleset, added_bots: Callable[[], Mapping[str, Bot]] = dict
    ) -> None:
        self._ruleset, self._added_bots = ruleset, added_bots
        self.commands = Vocabulary[Command](
            "command", (*model.COMMANDS, *ruleset.commands), model.SERVERS_OWN
        )
        self.events = Vocabulary[Event]("event", (*DICE_EVENTS, *model.EVENTS, *ruleset.events))
        self.facts: type[Struct] | None = getattr(ruleset, "facts", None)
        self._admitting = ruleset if isinstance(ruleset, Admitting) else None
        self._takes_packs = ruleset if isinstance(ruleset, TakesPacks) else None
        self._lazy = ruleset if isinstance(ruleset, OffersLazily) else None

    @property
    def revisions(self) -> dict[str, int]:
        return {"table": REVISION, self._ruleset.id: self._ruleset.revision}

    @property
    def bots(self) -> Mapping[str, Bot]:
        """The last is the usual opponent."""
        return {**self._added_bots(), "random": random_bot, **self._ruleset.bots}

    @cached_property
    def _guides(self) -> Guides:
        found = self._ruleset.query("guides", {})
        own = Guides() if isinstance(found, Refusal) else accepted(parse(found, Guides, "guides"))
        has_reference = not isinstance(self._ruleset.query("reference", {}), Refusal)
        return replace(own, has_reference=has_reference)

    def _guide(self, name: GuideName) -> Guide:
        if (guide := self._guides.quick if name == "quick" else self._guides.tutorial) is None:
            raise Refused("bad_setup", f"{self._ruleset.name} has no tutorial.")
        return guide

    def house_bot(self, state: TableState, seat: int) -> Bot:
        name, guide = state.summary.seats[seat].bot, state.summary.terms.guide
        if name == TRAINER and guide:
            return following(self._guide(guide).trainer)
        return self.bots[name]

    @refusing
    def query(self, name: str, arguments: Json) -> Json | Refusal:
        if name == "acts":
            return {"acts": to_builtins(referee_acts.acts(self._ruleset))}
        if name == "guides":
            return plain(self._guides)
        if name != "preview":
            return self._ruleset.query(name, arguments)
        state = accepted(self.open(accepted(self.prepare({"options": arguments}))))
        return {"view": self.view(state, None)}

    @refusing
    def prepare(self, request: Json) -> Json | Refusal:
        ruleset, asked = self._ruleset, accepted(parse(request, model.Request, "battle request"))
        for bot in filter(None, asked.bots):
            accepted(find("bot", bot, self.bots))
        if asked.terms.guide:
            asked = self._guided(asked, self._guide(asked.terms.guide))
        game = accepted(ruleset.prepare(asked.options)) if asked.game is None else asked.game
        opened = accepted(ruleset.open(game))
        sides, wanted = ruleset.sides(opened), len(asked.bots)
        if wanted > len(sides):
            return Refusal("bad_setup", f"This battle has {len(sides)} seats, not {wanted}.")
        name, roles = ruleset.billing(opened) if isinstance(ruleset, Staged) else ("", [])
        seats = [
            model.SeatPlan(side, bot or "", roles[side] if roles else "")
            for side, bot in zip_longest(sides, asked.bots)
        ]
        title = asked.title or name or f"A battle of {ruleset.name}"
        if fault := name_fault("title", title, model.MAX_TITLE):
            return Refusal("bad_text", fault)
        return plain(model.Setup(title, seats, game, asked.chats, asked.chat_length, asked.terms))

    def _guided(self, asked: model.Request, guide: Guide) -> model.Request:
        if asked.options or asked.game or (guide.trainer and asked.bots):
            raise Refused("bad_setup", "A guided battle is set up by its guide alone.")
        game = guide.setup or accepted(self._ruleset.prepare(guide.options))
        others = len(self._ruleset.sides(accepted(self._ruleset.open(game)))) - 1
        bot = TRAINER if guide.trainer else next(filter(None, asked.bots), guide.bots[0])
        bots: list[str | None] = [None, *[bot] * others]
        return replace(asked, title=asked.title or guide.title, game=game, bots=bots)

    @refusing
    def open(self, setup: Json) -> TableState | Refusal:
        plan = accepted(parse(setup, model.Setup, "setup"))
        if fault := text_fault("title", plan.title, model.MAX_TITLE):
            return Refusal("bad_text", fault)
        if refusal := self._check_terms(plan.terms):
            return refusal
        if plan.position is not None and plan.terms.practice is None:
            return Refusal("bad_setup", "Only a practice battle begins from a position.")
        game = positions.game_at(self._ruleset, plan, with_secrets=False)
        sides = [seat.side for seat in plan.seats]
        if sides != self._ruleset.sides(game) or len(set(sides)) < 2:
            return Refusal("bad_setup", "The seats are not those of this game's sides.")
        if all(seat.bot for seat in plan.seats):
            return players.NO_GUEST
        seats = tuple(
            Seat(seat.side, story.bot_name(seat.bot), bot=seat.bot, role=seat.role)
            for seat in plan.seats
        )
        has_pack = self._takes_packs is not None and self._takes_packs.has_pack(game)
        if has_pack and plan.terms.rated:
            return Refusal("bad_setup", "A battle with a homebrew pack is never rated.")
        summary = Summary(plan.title, self._ruleset.id, "open", seats, terms=plan.terms)
        return TableState(
            summary=replace(summary, has_pack=has_pack),
            entropy=["" if seat.bot else None for seat in seats],
            chats=[0] * len(seats),
            chat_quota=plan.chats,
            chat_length=plan.chat_length,
            game=game,
            is_timed=plan.terms.clock != TimeControl() or plan.terms.no_show > 0,
            practice=None if plan.position is None else plan,
        )

    def _check_terms(self, terms: Terms) -> Refusal | None:
        if terms.clock.increment and not terms.clock.bank:
            return Refusal("bad_setup", "An increment needs a bank to be added to.")
        if terms.clock.limit and not isinstance(self._ruleset, Competitive):
            return Refusal("bad_setup", f"{self._ruleset.name} cannot be given a time limit.")
        if terms.witness == "required" and not (terms.clock.bank or terms.clock.decision):
            why = "A required witness answers on their clock, so give a bank or a decision time."
            return Refusal("bad_setup", why)
        fault = terms.referee and text_fault("referee's name", terms.referee, MAX_NAME)
        return Refusal("bad_text", fault) if fault else None

    def resolve(self, command: Command) -> Command | Refusal:
        if type(command) not in _OWN_COMMANDS:
            return self._ruleset.resolve(command)
        if isinstance(command, model.SeatBot):
            known = find("bot", command.bot, self.bots)
            return known if isinstance(known, Refusal) else command
        if not isinstance(command, model.Timeout):
            return command
        given = self.commands.read(command.answer)
        if isinstance(given, Refusal | Unprompted):
            return command
        answer = self._ruleset.resolve(given)
        if isinstance(answer, Refusal):
            return answer
        return command if answer is given else replace(command, answer=plain(answer))

    def admit(self, state: TableState, seat: int, command: Command) -> Command | Refusal:
        if isinstance(command, model.Sit):
            return players.check_name(state, command.name) or command
        if isinstance(command, model.Chat):
            fault = text_fault("message", command.text, state.chat_length)
            return Refusal("bad_text", fault) if fault else command
        if self._admitting is None or type(command) in _OWN_COMMANDS:
            return command
        return self._admitting.admit(state.game, seat, command)

    def decide(self, state: TableState, seat: int, command: Command, play: Play) -> Refusal | None:
        context = Context(self._ruleset, state, play)
        late = witnesses.out_of_time(state, play.wait, play.now) if play.wait else None
        if seat == SERVER:
            refusal = self._decide_for_server(context, command)
        elif not 0 <= seat < len(state.summary.seats):
            refusal = Refusal("unknown_seat", f"There is no seat {seat}.")
        elif type(command) not in _OWN_COMMANDS and not command.official:
            refusal = self._decide_move(context, seat, command)
        else:
            refusal = self._decide_own(context, seat, command)
        if refusal is not None:
            return refusal
        if late and state.summary.status == "running":
            witnesses.forfeit(context, late)
        if state.summary.status == "running" and (result := self._ruleset.result(state.game)):
            context.end(*result)
        if state.is_timed and (play.wait or not isinstance(command, _UNTIMED)):
            # A ruleset may ask again under a new id, but it is still the same wait.
            play.is_idle |= isinstance(
                command, model.Concede | model.Forfeit | model.Flag | Official
            )
            clocks.restart(context, self._prompts(state), seat if command.prompted else None)
        return None

    def _decide_move(self, context: Context, seat: int, command: Command) -> Refusal | None:
        state = context.state
        if state.summary.status == "open":
            return referee_acts.NOT_STARTED
        refusal = self._ruleset.decide(state.game, seat, command, context.play)
        if refusal is None and state.offer is not None:
            agreements.lapse(context, seat)
        return refusal

    def _decide_for_server(self, context: Context, command: Command) -> Refusal | None:
        state, play = context.state, context.play
        is_act = isinstance(command, model.Narrate | model.RollPool)
        if is_act or type(command) not in _OWN_COMMANDS:
            return referee_acts.decide(context, command)
        match command:
            case model.SeatBot():
                return players.seat_bot(context, command)
            case model.Cancel():
                return players.cancel(context)
            case Official():
                return refereeing.officiate(context, command)
            case model.Abandon():
                owing = () if command.is_full else self.waiting(state)
                players.abandon(context, command, [prompt.seat for prompt in owing])
            case model.Forfeit(seat) if seat < len(state.summary.seats):
                return players.forfeit(context, seat)
            case Resumed() if state.clocks is not None:
                play.emit(Credited(min(command.milliseconds, play.now - state.clocks.at)))
            case model.Reseat(seat, guest) if state.summary.terms.host and seat < 2:
                play.emit(model.Reseated(seat, guest))
            case model.ReplaceReferees() if state.summary.terms.host:
                play.emit(model.RefereesReplaced())
            case model.Timeout() | model.Flag() | model.CallTime():
                return self._decide_alarm(context, command)
            case _:
                return Refusal("not_allowed", "That command is not the server's to give now.")
        return None

    def _is_due(self, context: Context, command: Command) -> bool:
        """Only the first alarm may ring, and only once its time has come."""
        first = self.alarm(context.state)
        if first is None or first.at > context.play.now:
            return False
        due = first.command
        if isinstance(due, model.Timeout) and isinstance(command, model.Timeout):
            # What was written out from the catalogue is checked for legality alone.
            due = due if self.resolve(due) is due else replace(due, answer=command.answer)
        # As JSON, since a tuple is read back from the log as a list.
        return json.encode(due) == json.encode(command)

    def _decide_alarm(self, context: Context, alarm: Command) -> Refusal | None:
        state = context.state
        if state.clocks is None or not self._is_due(context, alarm):
            return Refusal("not_due", "That clock has not run out.")
        if isinstance(alarm, model.Flag):
            return clocks.flag(context, state.clocks, alarm.seat)
        if not isinstance(alarm, model.Timeout):
            clocks.call_time(context)
            return None
        if isinstance(answer := self.commands.read(alarm.answer), Refusal):
            return answer
        context.emit(model.TimedOut(alarm.seat))
        context.play.is_secret = answer.secret
        decide = self._decide_own if type(answer) in _OWN_COMMANDS else self._decide_move
        return decide(context, alarm.seat, answer)

    def _decide_own(self, context: Context, seat: int, command: Command) -> Refusal | None:
        state = context.state
        if isinstance(command, model.Sit):
            return players.sit(state, seat, command, context.play)
        if state.summary.seats[seat].free:
            return Refusal("not_seated", "Nobody has taken that seat.")
        match command:
            case model.GiveEntropy():
                return players.give_entropy(context, seat, command)
            case model.Chat():
                return players.chat(state, seat, command, context.play)
            case model.Concede():
                return players.concede(context, seat)
            case model.Propose():
                return agreements.propose(context, seat, command)
            case model.Accept():
                return agreements.accept(context, seat, command)
            case model.Decline():
                return agreements.decline(context, seat)
            case model.Resume():
                return agreements.resume(context)
            case model.RaiseDispute():
                return refereeing.raise_dispute(context, seat, command)
            case model.SeatBot():
                return Refusal("not_allowed", "Only whoever made the battle gives seats to bots.")
            case model.Cancel():
                return Refusal("not_allowed", "Only whoever made the battle can cancel it.")
        whose = "a referee's" if command.official else "the server's own"
        return Refusal("not_allowed", f"That command is {whose}.")

    def evolve(self, state: TableState, event: Event) -> None:
        if type(event) in _OWN_EVENTS:
            evolve(self._ruleset, state, event)
        else:
            self._ruleset.evolve(state.game, event)

    def waiting(self, state: TableState) -> list[Prompt]:
        # A player may still come to a paused table, and give their entropy.
        return [] if state.holds and state.summary.status == "running" else self._prompts(state)

    def _prompts(self, state: TableState) -> list[Prompt]:
        if state.summary.status == "running":
            return self._ruleset.waiting(state.game)
        if state.summary.status == "ended":
            return []
        nothing = {"type": "entropy", "value": ""}
        return [
            Prompt(f"entropy-{seat}", seat, "entropy", "Get ready to play", nothing)
            for seat, sitter in enumerate(state.summary.seats)
            if not sitter.free and state.entropy[seat] is None
        ]

    def alarm(self, state: TableState) -> Alarm | None:
        return None if state.clocks is None else clocks.alarm(state, self._prompts(state))

    def deliveries(self, state: TableState, head: bytes) -> Sequence[Delivery]:
        if state.summary.terms.rated:
            return [CountResult()] if state.summary.outcome else ()
        return reports(self._ruleset, state, head) if state.summary.terms.host else ()

    def options(self, state: TableState, prompt: Prompt, partial: Json) -> Choice | Refusal:
        if state.summary.status == "running":
            return self._ruleset.options(state.game, prompt, partial)
        decline = Option("Ready, and leave the dice to the others", prompt.default, done=True)
        return Choice(prompt.id, "confirm", prompt.label, [decline])

    def lazy_options(self, state: TableState, partial: Json) -> Options | None:
        return self._lazy.lazy_options(state.game, partial) if self._lazy and partial else None

    def playing(self, state: TableState) -> list[int]:
        """The seats whose sides are still in the battle."""
        left = sides_left(self._ruleset, state) if state.sides > 2 else (0, 1)
        return [number for number, seat in enumerate(state.summary.seats) if seat.side in left]

    def units(self, state: TableState) -> int:
        return self._ruleset.units(state.game)

    def has_secrets(self, state: TableState) -> bool:
        return self._ruleset.has_secrets(state.game)

    def summary(self, state: TableState) -> Summary:
        return state.summary

    def view(self, state: TableState, viewer: Viewer) -> View:
        # Until a position is taken, the state has none of its secrets.
        summary, seeing = state.summary, None if state.practice else viewer
        return View(
            **asdict(self._ruleset.scene(state.game, seeing)),
            title=summary.title,
            ruleset=summary.ruleset,
            status=summary.status,
            seats=summary.seats,
            prompts=self._public_prompts(state),
            seat=viewer,
            outcome=summary.outcome,
            terms=summary.terms,
            clocks=state.clocks,
            holds=state.holds,
            offer=state.offer,
            disputes=state.disputes,
            out=self._sides_out(state),
        )

    def present(self, state: TableState, events: Sequence[Event], viewer: Viewer) -> Presentation:
        out = Presentation()
        for event in events:
            if type(event) in _OWN_EVENTS:
                story.present(state, event, out)
                if type(event) is model.PositionTaken:
                    out.patch |= to_builtins(self._ruleset.scene(state.game, viewer))
            elif type(event) is Rolled and event.purpose == referee_acts.POOL:
                out.tell(story.pool_line(event))
            else:
                self._ruleset.present(state.game, event, viewer, out)
        out.patch["prompts"] = self._public_prompts(state)
        if len(state.summary.seats) > 2:
            out.patch["out"] = self._sides_out(state)
        return out

    def explain(self, state: TableState, events: Sequence[Event], roll: Rolled) -> Explanation:
        act = next((event for event in events if isinstance(event, model.Intervened)), None)
        if act is not None and roll.purpose == referee_acts.POOL:
            return Explanation(
                f"{act.by}, the referee", act.reason, [("the referee", len(roll.faces))], []
            )
        told, seats = self._ruleset.explain(state.game, events, roll), state.summary.seats
        if act is not None:
            told = replace(told, why=f"{told.why} (after a referee's act: {act.reason})")
        player = story.player(seats[roll.seat]) if roll.seat < len(seats) else "The table"
        return replace(told, who=f"{player}, for {told.who}" if told.who else player)

    def _sides_out(self, state: TableState) -> tuple[int, ...]:
        if state.sides == 2:
            return ()
        left = sides_left(self._ruleset, state)
        return tuple(side for side in range(state.sides) if side not in left)

    def _public_prompts(self, state: TableState) -> list[PublicPrompt]:
        return [PublicPrompt(p.id, p.seat, p.kind, p.label, p.piece) for p in self.waiting(state)]
