"""A bot that walks to where its hand does the most harm, and keeps its Heat and Taint in check."""

from functools import lru_cache

from warlog_engine.choices import Ask, Option, Rng
from warlog_engine.grids import hexes
from warlog_engine.penance.bots.evaluation import amount
from warlog_engine.penance.bots.menus import Menu
from warlog_engine.penance.bots.observation import facing_of, is_playable, table_of
from warlog_engine.penance.catalogue import catalogue
from warlog_engine.penance.model.profiles import Card
from warlog_engine.penance.rules import pools, stats, terrain
from warlog_engine.view import Cell, Piece, View
from warlog_engine.vocabulary import Json

# All worth is in cards of damage.
_GROUND_WORTH = {"forest": 0.25, "ruins": 0.25, "smoke": 0.2, "tainted": -1.0}
_PER_HEX_AWAY = 0.45
_WORTH_MOVING = 0.15


def sensible_bot(view: View, ask: Ask, rng: Rng) -> Json:
    prompt, menu = view.owed_by(view.seat), Menu(ask)
    kind = prompt.kind if prompt else ""
    if kind == "muster":
        frames = ask(menu.options[rng.randrange(len(menu.options))].command).options
        return frames[rng.randrange(len(frames))].command
    if prompt is None or prompt.piece is None or kind in ("deploy", "resurrect"):
        return menu.complete(menu.options[0])
    pilot = _Pilot(view, prompt.piece, menu)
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
    def __init__(self, view: View, name: str, menu: Menu) -> None:
        self._menu = menu
        self._me = me = view.pieces[name]
        self._here = me.cell or (0, 0)
        self._side = view.seats[me.seat].side
        self._table = table_of(view)
        book = catalogue().cards
        self._hand = [book[card] for card in view.zones[f"{name}-hand"].cards if card in book]
        self._heat, self._taint, self._sp = me.stats["heat"], me.stats["taint"], me.stats["half_sp"]
        self._hurt = me.max_health - me.health
        self._others = [p for p in view.pieces.values() if p.cell is not None and p is not me]
        self._foes = [piece for piece in self._others if piece.side != self._side]

    def _usable(self, card: Card) -> bool:
        return is_playable(card, self._me.tags)

    def mulligan(self) -> Json:
        return {"type": "mulligan", "redraw": sum(card.type == "attack" for card in self._hand) < 2}

    def react(self) -> Json:
        steps = [
            option.command for option in self._menu.options if option.command["type"] == "react"
        ]
        cards = next((step["cards"] for step in steps if step.get("cards")), ())
        numb = self._taint >= 7 and any(step.get("ignore_pain") for step in steps)
        return {"type": "react", "cards": list(cards), "ignore_pain": numb}

    def reroll(self) -> Json:
        return (self._menu.offered(type="reroll", dice=2) or self._menu.options[0]).command

    def lose(self) -> Json:
        """Give up the cards that clog the hand, and take the rest off the draw pile."""
        gap = min(
            (hexes.distance(self._here, foe.cell or self._here) for foe in self._foes), default=0
        )
        reactives = [card for card in self._hand if card.type == "reactive"]
        clogging = [
            card
            for card in self._hand
            if not self._usable(card)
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
        if self._me.side != self._side:
            return self._sabotage()
        return self._upkeep() or self._reposition() or self._attack() or self._idle()

    def _sabotage(self) -> Json:
        """Turn a Puppet on its friends, then spoil it and show its back."""
        if command := self._attack():
            return command
        spoil = self._menu.offered(spend="thermal_purge") or self._menu.offered(
            card="blood-offering"
        )
        return spoil.command if spoil else {"type": "end_turn"}

    def _upkeep(self) -> Json | None:
        if self._heat >= 7 and (purge := self._menu.spend("thermal_purge")):
            return purge
        for card in self._hand:
            wanted = (
                (amount(card, "vent") and self._heat >= stats.DANGEROUS_HEAT - 1)
                or (amount(card, "cleanse") and (self._taint > 0 or self._hurt >= 2))
                or (amount(card, "peek") and card.cost == 0)
            )
            if card.type == "support" and wanted and (command := self._menu.play(card)):
                return command
        for foe in self._foes:
            wanted_spends = {
                "taint_overload": foe.stats["taint"] >= 8 and foe.stats["wounds_left"] <= 7,
                "heat_spike": foe.stats["heat"] == stats.DANGEROUS_HEAT - 1,
            }
            for spend, wanted in wanted_spends.items():
                if wanted and (option := self._menu.offered(spend=spend, target=foe.symbol)):
                    return option.command
        return None

    def _volley(self, cell: Cell, half_sp: int, moved: int, foe: Piece) -> list[tuple[float, Card]]:
        """The attacks worth making on one foe from a hex, within the SP left, best first."""
        there = foe.cell or cell
        reach = hexes.distance(cell, there)
        cards = [
            c
            for c in self._hand
            if c.type == "attack" and c.range >= reach and 2 * c.cost <= half_sp and self._usable(c)
        ]
        if not cards or not terrain.sees(self._table, cell, there):
            return []
        side = pools.side_struck(there, facing_of(foe), cell)
        if side == pools.REAR and "Dread" in self._me.tags:
            return []
        in_favour, against = pools.position_sources(self._table, cell, there, side)
        in_favour += ["aiming"] * (not moved and "aiming" in self._me.tags)
        against += ["sprinted"] * (moved + self._me.stats["hexes_moved"] >= pools.SPRINT)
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

    def _worth(self, cell: Cell, half_sp: int, moved: int) -> tuple[float, Piece]:
        near = min(
            (c.range for c in self._hand if c.type == "attack" and self._usable(c)), default=2
        )

        def against(foe: Piece) -> float:
            there = foe.cell or cell
            gap = max(0, hexes.distance(cell, there) - near) + 2 * (
                not terrain.sees(self._table, cell, there)
            )
            return (
                sum(worth for worth, _ in self._volley(cell, half_sp, moved, foe))
                - _PER_HEX_AWAY * gap
            )

        worth, foe = max(((against(foe), foe) for foe in self._foes), key=lambda pair: pair[0])
        ground = terrain.ground(self._table, cell).id
        return worth + _GROUND_WORTH.get(ground, 0) + 0.15 * self._heat * (ground == "water"), foe

    def _reposition(self) -> Json | None:
        here = self._here
        best, foe = self._worth(here, self._sp, 0)
        command: Json | None = None
        if not pools.in_front(here, facing_of(self._me), foe.cell or here):
            best = self._worth(here, max(0, self._sp - 2), 0)[0]
            if self._sp >= 2:
                command = {
                    "type": "move",
                    "to": here,
                    "facing": hexes.bearings(here, foe.cell or here)[0],
                }
        blocked = [piece.cell for piece in self._others if piece.cell]
        ways: list[tuple[Json, int, dict[Cell, tuple[int, int]]]] = []
        if "immobilised" not in self._me.tags:
            step = self._me.stats["half_sp_a_hex"]
            ways.append(
                ({"type": "move"}, 0, terrain.routes(self._table, here, blocked, self._sp, step, 2))
            )
        strides = [
            ({"type": "play", "card": c.id}, 2 * c.cost, c.power)
            for c in self._hand
            if c.type == "move"
        ][:1]
        if self._taint >= 8 or self._me.stats["hexes_moved"] == 0 < self._taint - 5:
            strides.append(({"type": "spend", "spend": "void_step"}, 0, 2))
        for order, price, length in strides:
            if self._menu.offered(**order):
                free = terrain.routes(self._table, here, blocked, length, 1, 0)
                ways.append(
                    (order, price, {cell: (0, hexes_) for cell, (_, hexes_) in free.items()})
                )
        best += _WORTH_MOVING
        for order, price, found in ways:
            for cell, (cost, moved) in found.items():
                worth, foe = self._worth(cell, self._sp - price - cost, moved)
                # Playing a move card also makes room in the hand.
                worth += 0.3 * (order["type"] == "play")
                if moved and worth > best:
                    best = worth
                    command = order | {
                        "to": cell,
                        "facing": hexes.bearings(cell, foe.cell or cell)[0],
                    }
        return command

    def _attack(self) -> Json | None:
        volleys = [(self._volley(self._here, self._sp, 0, foe), foe) for foe in self._foes]
        for volley, foe in sorted(volleys, key=lambda pair: -sum(worth for worth, _ in pair[0])):
            for _, card in volley:
                if aimed := self._menu.aim(card, foe.symbol):
                    return self._wind_up() or self._finish(aimed, foe)
        return None

    def _wind_up(self) -> Json | None:
        for card in self._hand:
            safe = self._taint < 8 or not amount(card, "taint_self")
            if (
                amount(card, "boost")
                and card.cost == 0
                and safe
                and (command := self._menu.play(card))
            ):
                return command
        return self._menu.spend("tainted_fury") if self._taint >= 7 and self._heat < 5 else None

    def _finish(self, option: Option, foe: Piece) -> Json:
        while not option.done:
            options = self._menu.ask(option.command).options
            if "spends" in options[0].command:
                wanted = ["exposed_weakness", *["neural_disruption"] * (foe.stats["taint"] == 10)]
                option = next(
                    (o for o in options if list(o.command["spends"]) == wanted), options[0]
                )
            else:
                option = next(
                    (o for o in options if o.command.get("component") == "right_arm"), options[0]
                )
        return option.command

    def _idle(self) -> Json:
        """Spend what SP is left on cards that help, or that at least make room in the hand."""
        close = any(hexes.distance(self._here, foe.cell or self._here) <= 3 for foe in self._foes)
        for card in self._hand:
            pointless = (amount(card, "pulse") and not close) or amount(card, "taint_self")
            if card.type == "support" and not pointless and (command := self._menu.play(card)):
                return command
        return {"type": "end_turn"}
