"""A bot that walks to where its hand does the most harm, and keeps its Heat and Taint in check."""

from collections.abc import Iterator
from functools import lru_cache

from warlog_engine.choices import Ask, Option, Rng
from warlog_engine.grids import hexes
from warlog_engine.penance.bots.evaluation import amount
from warlog_engine.penance.bots.menus import Menu
from warlog_engine.penance.bots.observation import Observation, SeenCasket
from warlog_engine.penance.model.profiles import Card
from warlog_engine.penance.rules import pools, stats, terrain
from warlog_engine.view import Cell, View
from warlog_engine.vocabulary import Json

# All worth is in cards of damage.
_GROUND_WORTH = {"forest": 0.25, "ruins": 0.25, "smoke": 0.2, "tainted": -1.0}
_PER_HEX_AWAY = 0.45
_WORTH_MOVING = 0.15
_SLIGHT = {"react": 3, "lose": 3}
"""Up to this damage, it leaves a question to a standing answer."""


def sensible_bot(view: View, ask: Ask, rng: Rng) -> Json:
    prompt, menu = view.owed_by(view.seat), Menu(ask)
    kind = prompt.kind if prompt else ""
    if kind == "muster":
        ways = [one for one in menu.options if one.command["type"] == "pick_deck"] or menu.options
        frames = ask(ways[rng.randrange(len(ways))].command).options
        return frames[rng.randrange(len(frames))].command
    if prompt is None or prompt.piece is None or kind in ("deploy", "resurrect"):
        return menu.complete(menu.options[0])
    seen = Observation(view, prompt.piece)
    # By the damage alone, so that it says nothing of the hand.
    if kind in _SLIGHT and seen.facts.damage <= min(_SLIGHT[kind], seen.me.health - 1):
        return {"type": "standing", "question": kind, "above": _SLIGHT[kind]}
    pilot = _Pilot(seen, menu)
    answers = {
        "mulligan": pilot.mulligan,
        "react": pilot.react,
        "reroll": pilot.reroll,
        "lose": pilot.lose,
    }
    return answers.get(kind, pilot.act)()


@lru_cache(maxsize=4096)
def _mean_damage(net: int, base: int, defense: int) -> float:
    return float(pools.mean(pools.losses(net, base, defense, 0)))


class _Pilot:
    def __init__(self, seen: Observation, menu: Menu) -> None:
        me = seen.me
        self._seen, self._me, self._foes, self._menu = seen, me, seen.foes, menu
        self._table, self._here, self._hand = seen.table, me.cell, me.hand
        self._heat, self._taint, self._sp = me.heat, me.taint, me.half_sp
        self._attacks = [card for card in me.hand if card.type == "attack" and me.can_play(card)]
        self._supports = [card for card in me.hand if card.type == "support"]

    def mulligan(self) -> Json:
        return {"type": "mulligan", "redraw": sum(card.type == "attack" for card in self._hand) < 2}

    def react(self) -> Json:
        steps = [one.command for one in self._menu.options if one.command["type"] == "react"]
        cards = next((step["cards"] for step in steps if step.get("cards")), ())
        numb = self._taint >= 7 and any(step.get("ignore_pain") for step in steps)
        return {"type": "react", "cards": list(cards), "ignore_pain": numb}

    def reroll(self) -> Json:
        return (self._menu.offered(type="reroll", dice=2) or self._menu.options[0]).command

    def lose(self) -> Json:
        """Give up the cards that clog the hand, and take the rest off the draw pile."""
        gap = self._seen.gap
        reactives = [card for card in self._hand if card.type == "reactive"]
        clogging = [
            card
            for card in self._hand
            if not self._me.can_play(card)
            or (card.type == "attack" and gap > card.range + 3)
            or (card.type == "move" and gap <= 2)
            or (amount(card, "taint_self") and self._taint >= 7)
        ]
        option, options = self._menu.options[0], self._menu.options
        for card in clogging + [card for card in reactives[2:] if card not in clogging]:
            wanted = [*option.command.get("from_hand", ()), card.id]
            option = next(
                (o for o in options if list(o.command.get("from_hand", ())) == wanted), option
            )
            if option.done and option is not options[0]:
                break
            options = self._menu.ask(option.command).options
            option = options[0]
        return option.command

    def act(self) -> Json:
        if self._seen.is_puppet:
            return self._sabotage()
        return self._upkeep() or self._reposition() or self._attack() or self._idle()

    def _sabotage(self) -> Json:
        """Turn a Puppet on its friends, then spoil it and show its back."""
        if command := self._attack():
            return command
        menu = self._menu
        spoil = menu.offered(spend="thermal_purge") or menu.offered(card="blood-offering")
        return spoil.command if spoil else {"type": "end_turn"}

    def _upkeep(self) -> Json | None:
        if self._heat >= 7 and (purge := self._menu.spend("thermal_purge")):
            return purge
        wanted = (
            card
            for card in self._supports
            if (amount(card, "vent") and self._heat >= stats.DANGEROUS_HEAT - 1)
            or (amount(card, "cleanse") and (self._taint > 0 or self._me.hurt >= 2))
            or (amount(card, "peek") and card.cost == 0)
        )
        if command := self._menu.play(wanted):
            return command
        for foe in self._foes:
            wanted_spends = {
                "taint_overload": foe.taint >= 8 and foe.wounds_left <= 7,
                "heat_spike": foe.heat == stats.DANGEROUS_HEAT - 1,
            }
            for spend, is_wanted in wanted_spends.items():
                if is_wanted and (option := self._menu.offered(spend=spend, target=foe.id)):
                    return option.command
        return None

    def _volley(
        self, cell: Cell, half_sp: int, moved: int, foe: SeenCasket
    ) -> list[tuple[float, Card]]:
        """The attacks worth making on one foe from a hex, within the SP left, best first."""
        there, reach = foe.cell, hexes.distance(cell, foe.cell)
        cards = [card for card in self._attacks if card.range >= reach and 2 * card.cost <= half_sp]
        if not cards or not terrain.sees(self._table, cell, there):
            return []
        side = pools.side_struck(there, foe.facing, cell)
        if side == pools.REAR and "dread" in self._me.facts.wounds:
            return []
        in_favour, against = pools.position_sources(self._table, cell, there, side)
        in_favour += ["aiming"] * (not moved and "aiming" in self._me.conditions)
        against += ["sprinted"] * (moved + self._me.moved >= pools.SPRINT)
        net, bonus = pools.net_advantage(in_favour, against), pools.SIDE_DAMAGE.get(side, 0)
        rated = [
            (_mean_damage(net, card.power + bonus, side == 6) - card.heat / 4, card)
            for card in cards
        ]
        volley = []
        for worth, card in sorted(rated, key=lambda pair: -pair[0] / (pair[1].cost + 0.5)):
            if 2 * card.cost <= half_sp:
                half_sp -= 2 * card.cost
                volley.append((worth, card))
        return volley

    def _worth(self, cell: Cell, half_sp: int, moved: int) -> tuple[float, SeenCasket]:
        near = min((card.range for card in self._attacks), default=2)

        def against(foe: SeenCasket) -> float:
            gap = max(0, hexes.distance(cell, foe.cell) - near)
            gap += 2 * (not terrain.sees(self._table, cell, foe.cell))
            dealt = sum(worth for worth, _ in self._volley(cell, half_sp, moved, foe))
            return dealt - _PER_HEX_AWAY * gap

        worth, foe = max(((against(foe), foe) for foe in self._foes), key=lambda pair: pair[0])
        ground = terrain.ground(self._table, cell).id
        return worth + _GROUND_WORTH.get(ground, 0) + 0.15 * self._heat * (ground == "water"), foe

    def _moves(self) -> Iterator[tuple[Json, Cell, int, int]]:
        """Each way to another hex: its command, the hex, its price in half SP and its length."""
        me, blocked = self._me, tuple(one.cell for one in self._seen.others)
        if "immobilised" not in me.conditions:
            walks = terrain.routes(self._table, me.cell, blocked, me.half_sp, me.step)
            yield from (({"type": "move"}, cell, *walk) for cell, walk in walks.items())
        cards = [card for card in me.hand if card.type == "move"]
        strides = [({"type": "play", "card": c.id}, 2 * c.cost, c.power) for c in cards[:1]]
        if me.taint >= 8 or me.moved == 0 < me.taint - 5:
            strides.append(({"type": "spend", "spend": "void_step"}, 0, 2))
        for order, price, reach in strides:
            if self._menu.offered(**order):
                free = terrain.routes(self._table, me.cell, blocked, reach, 1, 0)
                yield from ((order, cell, price, length) for cell, (_, length) in free.items())

    def _reposition(self) -> Json | None:
        def going(order: Json, to: Cell, foe: SeenCasket) -> Json:
            return order | {"to": to, "facing": hexes.bearings(to, foe.cell)[0]}

        best, foe = self._worth(self._here, self._sp, 0)
        command: Json | None = None
        if not pools.in_front(self._here, self._me.facing, foe.cell):
            best = self._worth(self._here, max(0, self._sp - 2), 0)[0]
            if self._sp >= 2:
                command = going({"type": "move"}, self._here, foe)
        best += _WORTH_MOVING
        for order, cell, price, moved in self._moves():
            worth, foe = self._worth(cell, self._sp - price, moved)
            # Playing a move card also makes room in the hand.
            worth += 0.3 * (order["type"] == "play")
            if worth > best:
                best, command = worth, going(order, cell, foe)
        return command

    def _attack(self) -> Json | None:
        volleys = [(self._volley(self._here, self._sp, 0, foe), foe) for foe in self._foes]
        for volley, foe in sorted(volleys, key=lambda pair: -sum(worth for worth, _ in pair[0])):
            for _, card in volley:
                if aimed := self._menu.aim(card, foe.id):
                    return self._wind_up() or self._finish(aimed, foe)
        return None

    def _wind_up(self) -> Json | None:
        free = (card for card in self._hand if amount(card, "boost") and card.cost == 0)
        safe = (card for card in free if self._taint < 8 or not amount(card, "taint_self"))
        if command := self._menu.play(safe):
            return command
        return self._menu.spend("tainted_fury") if self._taint >= 7 and self._heat < 5 else None

    def _finish(self, option: Option, foe: SeenCasket) -> Json:
        wanted = ["exposed_weakness", *["neural_disruption"] * (foe.taint == 10)]

        def is_wanted(order: Json) -> bool:
            if "spends" in order:
                return list(order["spends"]) == wanted
            return order.get("component") == "right_arm"

        return self._menu.complete(option, is_wanted)

    def _idle(self) -> Json:
        """Spend what SP is left on cards that help, or that at least make room in the hand."""
        close = bool(self._foes) and self._seen.gap <= 3
        safe = (card for card in self._supports if not amount(card, "taint_self"))
        useful = (card for card in safe if close or not amount(card, "pulse"))
        return self._menu.play(useful) or {"type": "end_turn"}
