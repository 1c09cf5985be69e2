"""A game as a PettingZoo AEC environment, in which a step takes one option."""

from collections.abc import Sequence
from random import Random
from typing import Any

from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from warlog_engine.choices import Bot, Option
from warlog_engine.vocabulary import Json, Refused
from warlog_lab.learning.observations import Encoder
from warlog_replay.game import Game


class Environment(AECEnv[str, Json, Any], EzPickle):
    def __init__(
        self,
        ruleset: str,
        options: Json | None = None,
        *,
        bots: Sequence[Bot | str | None] = (),
        most_steps: int = 5000,
        most_pieces: int = 32,
        most_options: int | None = None,
    ) -> None:
        limits = {"most_steps": most_steps, "most_pieces": most_pieces}
        EzPickle.__init__(self, ruleset, options, bots=bots, most_options=most_options, **limits)
        self.metadata = {"name": f"warlog_{ruleset}_v0", "render_modes": []}
        self.render_mode = None
        self.game = Game(ruleset, options, 0)
        self.options: Sequence[Option] = ()
        """What each action would do just now."""
        self._ruleset, self._battle_options, self._most_steps = ruleset, options, most_steps
        self._seeds, seats = Random(), range(len(self.game.sides))
        self._bots = {seat: self.game.find_bot(bot) for seat, bot in enumerate(bots) if bot}
        self._seats = {f"player_{seat}": seat for seat in seats if seat not in self._bots}
        if len(bots) > len(seats) or not self._seats:
            why = f"`bots` may name up to {len(seats)} seats, and must leave one as None."
            raise Refused("bad_setup", why)
        self._encoder = encoder = Encoder(self.game.view(None), most_pieces, most_options)
        self.encode, self.columns = encoder.encode, encoder.columns
        self.possible_agents = list(self._seats)
        self.observation_spaces = {agent: encoder.space() for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(encoder.actions) for agent in self._seats}

    def observation_space(self, agent: str) -> spaces.Space[Json]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        """`options` are not read, since the battle's own fix the spaces."""
        if seed is None:
            seed = self._seeds.getrandbits(64)
        else:
            self._seeds = Random(int(seed))
        self.game, self._steps = Game(self._ruleset, self._battle_options, seed), 0
        self.agents, self.agent_selection = list(self._seats), self.possible_agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._go_on({})

    def observe(self, agent: str) -> Json:
        options = self.options if agent == self.agent_selection else ()
        return self.encode(self.game.view(self._seats[agent]), options)

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self.options):
            why = f"Action {action} is masked: those from 0 to {len(self.options) - 1} are legal."
            raise Refused("not_allowed", why)
        if (option := self.options[action]).done:
            self.game.step(option.command)
        self._steps += 1
        self._go_on({} if option.done else option.command)

    def _go_on(self, partial: Json) -> None:
        """To the next choice that an agent has, or to the end, which has the only rewards."""
        game = self.game
        while (seat := game.seat) in self._bots and self._steps < self._most_steps:
            game.step(game.choose(self._bots[seat]))
            self._steps += 1
        self.options = ()
        if game.outcome is not None:
            for agent, seat in self._seats.items():
                if game.outcome.winner is not None:
                    self.rewards[agent] = 1.0 if game.sides[seat] == game.outcome.winner else -1.0
                self.terminations[agent] = True
            self._accumulate_rewards()
        elif self._steps >= self._most_steps:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection, self.options = f"player_{seat}", game.options(partial).options
            self._encoder.require_room("options", len(self.options))
