"""A bot that plans its whole turn, and picks components, spends and losses by rules of thumb.

It plans afresh after every command, so it keeps no memory. All worth is in cards of damage.
The sensible bot answers its other prompts, and plays its Puppets.
"""

from math import sqrt

from warlog_engine.choices import Ask, Rng
from warlog_engine.penance.bots import evaluation
from warlog_engine.penance.bots.evaluation import amount, is_saving_to_rise, spend_cost
from warlog_engine.penance.bots.menus import Menu
from warlog_engine.penance.bots.observation import Observation, SeenCasket
from warlog_engine.penance.bots.planning import Search
from warlog_engine.penance.bots.sensible import sensible_bot
from warlog_engine.penance.model.profiles import Card, Component
from warlog_engine.penance.rules import spends, stats
from warlog_engine.view import View
from warlog_engine.vocabulary import Json

_REACTIVES_A_HIT = 2


def searching_bot(view: View, ask: Ask, rng: Rng) -> Json:
    prompt, command = view.owed_by(view.seat), None
    answers = {"act": _Pilot.act, "react": _Pilot.react, "lose": _Pilot.lose}
    if prompt and prompt.piece and prompt.kind in answers:
        seen = Observation(view, prompt.piece)
        if seen.foes and not seen.is_puppet:
            command = answers[prompt.kind](_Pilot(seen, Menu(ask)))
    return command or sensible_bot(view, ask, rng)


def _worth_keeping(me: SeenCasket, card: Card) -> float:
    if not me.can_use(card):
        return -1.0
    if card.type == "attack":
        reach = min(card.range, 5) + 3 / me.step
        worth = evaluation.attack_worth(card, 0, 1) - card.heat / 4
        return worth * min(1.0, 0.15 + 0.15 * reach) * sqrt(2 / max(1, card.cost))
    if card.type == "reactive":
        return 0.6 * card.power
    if card.type == "move":
        return 0.2 * me.step
    return (
        0.9 * amount(card, "heal", "cleanse")
        + 0.5 * amount(card, "boost", "guard")
        + amount(card, "vent") * (0.25 + 0.1 * min(5, me.heat))
    )


def _crippling(foe: SeenCasket, part: Component) -> float:
    """What breaking it would take from the enemy, for each point that is still needed."""
    attacks = [card for card in foe.living if card.type == "attack" and foe.can_use(card)]
    whole = sum(_worth_keeping(foe, card) for card in attacks) or 1.0
    ranged = sum(_worth_keeping(foe, card) for card in attacks if card.is_ranged) / whole
    primary = sum(_worth_keeping(foe, card) for card in attacks if card.slot == "primary") / whole
    worth = {"head": 0.2 + ranged, "right_arm": 0.4 + 0.6 * primary, "chassis": 0.4, "legs": 0.25}
    return worth.get(part, 0.1) / max(1, foe.facts.components[part])


class _Pilot:
    def __init__(self, seen: Observation, menu: Menu) -> None:
        self._seen, self._me, self._foes, self._menu = seen, seen.me, seen.foes, menu

    def react(self) -> Json:
        allowed = {option.card for option in self._menu.options}
        held = sorted((c for c in self._me.hand if c.id in allowed), key=lambda c: -c.power)
        held = [c for c in held if self._me.taint < 9 or not amount(c, "taint_self")]
        # A blow that takes the last card asks nothing more, so this is the last chance.
        numb = self._me.health <= 4 and spend_cost(self._me, "ignore_pain") < 3.9
        return {
            "type": "react",
            "cards": [card.id for card in held[:_REACTIVES_A_HIT]],
            "ignore_pain": numb and self._menu.offered(type="react", ignore_pain=True) is not None,
        }

    def lose(self) -> Json:
        me, count, gap = self._me, self._seen.facts.damage, self._seen.gap
        spared = min(count, spends.PAIN_IGNORED)
        numb = self._menu.spend("ignore_pain")
        if numb and spend_cost(me, "ignore_pain") < 1.3 * spared:
            return numb
        pile = me.unseen or me.living
        usual = sum(_worth_keeping(me, card) for card in pile) / max(1, len(pile))

        def worth(card: Card) -> float:
            is_ready = card.type == "attack" and me.can_use(card)
            is_ready &= gap <= card.range + (me.facts.next_half_sp - 2 * card.cost) // me.step
            # Each primary-weapon card lost also damages a component.
            return _worth_keeping(me, card) + 0.4 * (is_ready + (card.slot == "primary"))

        poor = sorted((card for card in me.hand if worth(card) < usual), key=worth)
        return {"type": "lose", "from_hand": [card.id for card in poor[:count]]}

    def act(self) -> Json | None:
        if command := self._menu.play(filter(self._is_free, self._me.hand)) or self._manage_heat():
            return command
        legal = [option.command for option in self._menu.options]
        plan = Search(self._seen, legal).best()
        card = next(iter(plan.play.cards), None)
        if card and card.type == "support":
            return self._menu.play([card])
        if plan.first.order:
            return plan.first.command(plan.facing)
        if card is None:
            return plan.last or {"type": "end_turn"}
        fury = spend_cost(self._me, "tainted_fury") < 0.9 and self._menu.spend("tainted_fury")
        return fury or self._attack(card, plan.target)

    def _is_free(self, card: Card) -> bool:
        taint = amount(card, "taint_self") * self._me.faction.halves_gained // 2
        is_safe = not taint or self._me.taint + taint < 7
        return card.type == "support" and not card.cost and is_safe

    def _manage_heat(self) -> Json | None:
        if self._me.heat >= 8 and (purge := self._menu.spend("thermal_purge")):
            return purge
        hot = (foe for foe in self._foes if foe.heat == stats.DANGEROUS_HEAT - 1)
        return next(filter(None, (self._menu.spend("heat_spike", target=f.id) for f in hot)), None)

    def _attack(self, card: Card, foe: SeenCasket) -> Json | None:
        def worth(order: Json) -> float:
            if "spends" in order:
                return self._spends_worth(foe, order)
            return _crippling(foe, order["component"])

        option = self._menu.aim(card, foe.id)
        return self._menu.complete(option, worth) if option else None

    def _spends_worth(self, foe: SeenCasket, order: Json) -> float:
        part = order.get("component")
        worth = {
            "exposed_weakness": 1.0,
            "component_vulnerability": 2.0 if part and foe.facts.components[part] <= 2 else 0.6,
            "neural_disruption": 0.8,
        }
        # Taking its Taint from a Casket about to fall keeps it from rising.
        price = -0.2 if is_saving_to_rise(foe) else 0.45
        return float(sum(worth[one] - price * spends.OFFENSIVE[one] for one in order["spends"]))
