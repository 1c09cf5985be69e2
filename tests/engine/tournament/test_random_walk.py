"""Every command, legal or not, from anyone, in every format."""

import random
from collections import Counter
from itertools import pairwise

import msgspec
import pytest

from tests.support import bulk
from tests.support.logs import check
from tests.support.tournaments import LocalTournament, person
from warlog_engine.decider.deliveries import SendCommand
from warlog_engine.hosting.roles import HOST_REFEREE, ORGANISER
from warlog_engine.tournament import standings
from warlog_engine.tournament.settings import KNOCKOUTS
from warlog_engine.tournament.showing import exports
from warlog_engine.tournament.view import TournamentView
from warlog_engine.view import apply_patch
from warlog_engine.vocabulary import SERVER, Refusal
from warlog_replay import records
from warlog_replay.journal import Journal
from warlog_replay.verify import Verdict

WINNERS = ("first", "second", "draw", "neither")
STEPS = 150
FORMATS = ["swiss", "round_robin", "knockout", "double_elimination"]


class Witness:
    """Follows by folding, by folding what is public, and by patching, and compares each time."""

    def __init__(self, event, codec):
        self.event, self.codec = event, codec
        self.folded, self.public = Journal.open(event.entries[0]), Journal.open(event.entries[0])
        self.view, self.orders = self.sent(event.view), {}

    def sent(self, value):
        return self.codec.decode(self.codec.encode(value))

    def follow(self, step):
        live, entry, view = self.event.journal, step.entry, self.event.view
        record = records.read_record(entry.public, entry.number)
        self.folded.fold(entry, record)
        assert (self.folded.state, self.folded.dice) == (live.state, live.dice)
        seen = self.public.fold(records.Entry(entry.number, entry.hash, entry.public), record)
        assert self.public.view(None) == view
        shown = live.present(step, None)
        assert shown.lines == self.public.present(seen, None).lines
        apply_patch(self.view, self.sent(shown.whole_patch()))
        assert msgspec.convert(self.view, TournamentView) == view
        self.check_sense(view)

    def check_sense(self, view):
        for round in view.rounds.values():
            matches = view.matches_of(round)
            players = [entrant for match in matches for entrant in match.players]
            assert len(players) == len(set(players))
            assert not any(match.is_void for match in matches)
            assert round is view.round or all(match.result for match in matches)
            for match in matches:
                check_games(view, match)
        check_losses(view)
        ranks = {row.entrant: row.rank for row in view.standings}
        assert not any(
            ranks.get(n.number) for n in view.entrants.values() if n.status == "disqualified"
        )
        if view.outcome:
            firsts = [number for number, rank in ranks.items() if rank == 1]
            assert view.outcome.winner == view.leader == (firsts[0] if len(firsts) == 1 else None)
        if (draft := view.round) and (draft.format, draft.phase) == ("swiss", "draft"):
            ready = [one for one in view.entrants.values() if one.status == "ready"]
            paired = sorted(n for match in view.matches_of(draft) for n in match.players)
            assert paired == [one.number for one in ready if not one.sit_out(draft.number)]
        for delivery in self.event.deliveries:
            if isinstance(delivery, SendCommand):
                assert (
                    self.orders.setdefault((delivery.log, delivery.id), delivery.command)
                    == delivery.command
                )


def check_games(view, last):
    *earlier, _ = games = view.games_to(last)
    assert (last.overall is not None) == bool(last.game and last.result)
    assert all(one.result.is_played and not (one.overall or one.is_void) for one in earlier)
    assert all(one.first == other.second for one, other in pairwise(games))
    wins = Counter(one.entrant_for(one.result.winner) for one in earlier)
    assert max(wins[entrant] for entrant in last.players) < 2 or any(g.games_entered for g in games)
    assert sum(not one.is_replay for one in games) <= 3


def check_losses(view):
    """Nobody plays on after two, and each is on the side that their losses put them."""
    losses = Counter()
    for round in view.rounds.values():
        ties = view.ties_of(round)
        for match in view.matches_of(round) if ties else ():
            for entrant in match.players:
                allowed = {"winners": [0], "losers": [1], "final": [0, 1]}[ties[match.table].side]
                assert losses[entrant] in allowed
                losses[entrant] += match.result is not None and match.through != entrant


def any_settings(rng, format):
    cut = 0 if format in KNOCKOUTS else rng.choice([0, 2, 3, 4])
    cut_format = rng.choice(KNOCKOUTS) if cut else "knockout"
    return {
        "cut_format": cut_format,
        "grand_final_reset": "double_elimination" not in (format, cut_format) or rng.random() < 0.8,
        "best_of": rng.choice([1, 3]),
        "cut_best_of": rng.choice([None, 1, 3]) if cut else None,
        "starts_at": rng.choice([None, None, 30_000]),
        "format": format,
        "rounds": rng.choice([None, 2, 5]) if format == "swiss" else None,
        "cut": cut,
        "drawn_knockout": rng.choice(["seed", "scores", "dice", "replay"]),
        "clock": rng.choice([{}, {"limit": 600}, {"bank": 60, "limit": 60}]),
        "lists": rng.random() < 0.25,
        "check_in": rng.random() < 0.2,
        "online": rng.random() < 0.85,
        "automatic": rng.random() < 0.2,
        "dispute_window": rng.choice([0, 60]),
        "capacity": rng.choice([8, 512]),
    }


def any_command(event):
    """Its type, a likely sender, and its fields."""
    rng, state = event.rng, event.state

    def entrant():
        return rng.randint(1, len(state.entrants) + 1)

    current = [game.number for match in event.matches for game in state.games_of(match)]
    number = (
        rng.choice(current)
        if current and rng.random() < 0.7
        else rng.randint(0, len(state.matches))
    )
    player = rng.choice(state.matches[number].players) if number else entrant()
    who, scores = entrant(), (rng.randint(0, 2), rng.randint(0, 2))
    result = {"match": number, "winner": rng.choice(WINNERS), "scores": scores}
    result["no_show"] = rng.random() < 0.2
    result["despite_scores"] = rng.random() < 0.5
    if rng.random() < 0.15:
        result["games"] = {"first": (2, 1), "second": (0, 2)}.get(result["winner"], (1, 1))
    leave = {"entrant": who, "round": rng.choice([None, None, 1, 2, 3])}
    verdict = rng.choice(
        [("stands", {}), ("adjusted", {"points": 1}), ("awarded", {"winner": result["winner"]})]
    )
    ruling = rng.choice([None, {"verdict": "stands", "reason": "Flat", "by": "the referee"}])
    dispute = {"seat": rng.randint(0, 1), "reason": "Cocked", "roll": 1, "ruling": ruling}
    ending = {
        "match": rng.choice([number, *state.unsealed]),
        "hash": "ab",
        "reason": rng.choice(["victory", "no_show", "abandoned", "awarded", "closed"]),
        "winner": rng.choice([0, 1, None]),
        "scores": scores,
        "is_played": rng.random() < 0.8,
    }
    newcomer = person(len(state.entrants) + rng.randint(0, 1) or 1)
    weighted = [
        (1, "entropy", who, {"value": "aa"}),
        (1, "enter", ORGANISER, {"people": [newcomer]}),
        (1, "roster", ORGANISER, {"text": f"name,club\n{newcomer['name']},Rooks"}),
        (1, "sign_up", SERVER, {**newcomer, "club": "", "guest": f"g{who}"}),
        (1, "claim", SERVER, {"entrant": who, "guest": f"g{entrant()}"}),
        (1, "amend", ORGANISER, {"entrant": who, "club": "Pawns", "seed": entrant()}),
        (5, "check_in", ORGANISER, {"entrant": rng.choice([who, who, "all"])}),
        (2, "list", rng.choice([who, ORGANISER]), {"entrant": who, "text": "church warden"}),
        (1, "withdraw", who, {}),
        (0.5, "disqualify", ORGANISER, {"entrant": who}),
        (3, "sit_out", rng.choice([who, ORGANISER]), leave | {"as_draw": rng.random() < 0.5}),
        (2, "cancel_sit_out", rng.choice([who, ORGANISER]), leave),
        (1, "reissue", ORGANISER, {"link": rng.choice([who, "referee", "sign_up"])}),
        (1, "schedule", ORGANISER, {"at": rng.choice([None, event.now + 20_000])}),
        (2, "start", SERVER, {}),
        (8, "pair", ORGANISER, {}),
        (3, "pair_by_hand", ORGANISER, {"first": player, "second": rng.choice([who, who, None])}),
        (1, "unpair", ORGANISER, {}),
        (6, "begin", ORGANISER, {}),
        (1, "rounds", ORGANISER, {"rounds": rng.randint(1, 6)}),
        (8, "result", HOST_REFEREE, result),
        (3, "correct", ORGANISER, result),
        (1, "adjust", ORGANISER, {"entrant": who, "points": rng.choice([-2, 0.5])}),
        (1, "pause", ORGANISER, {}),
        (3, "resume", ORGANISER, {}),
        (1, "give_time", HOST_REFEREE, {"seconds": 30, "match": rng.choice([None, number])}),
        (2, "call_time", SERVER, {}),
        (1, "resumed", SERVER, {"milliseconds": 9000}),
        (2, "dispute", player, {"match": number, "record": 3}),
        (
            4,
            "rule",
            HOST_REFEREE,
            {"case": rng.randint(0, len(state.cases)), "verdict": verdict[0], **verdict[1]},
        ),
        (2, "report_arrival", SERVER, {"match": number, "seat": rng.randint(0, 1)}),
        (1, "report_dispute", SERVER, {"match": number, "index": 0, "dispute": dispute}),
        (8, "report_end", SERVER, ending),
        (0.05, "finish", ORGANISER, {}),
    ]
    return rng.choices(weighted, [weight for weight, *_ in weighted])[0][1:]


def stumble(event, tally):
    rng = event.rng
    type, by, fields = any_command(event)
    if rng.random() < 0.05:
        by = rng.choice([ORGANISER, HOST_REFEREE, SERVER, 1, 2, 99])
    if rng.random() < 0.05:
        fields["reason"] = ""
    event.now += rng.choice([0, 1000, 40_000])
    is_refused = isinstance(event.attempt(type, by, **fields), Refusal)
    tally["refused" if is_refused else type] += 1
    if rng.random() < 0.5:
        event.solve()


def play_out(event):
    """By the steps that the view names, none of which may be refused."""
    event.solves = True
    event.solve()
    for _ in range(500):
        view = event.seal().view
        cases = [(int(n), case) for n, case in view.cases.items() if not case.dispute.ruling]
        waiting = [match for match in event.matches if match.result is None]
        if view.status == "ended":
            return
        if view.is_paused:
            event.do("resume")
        elif view.next is not None:
            event.do(view.next, reason="")
        elif waiting and not event.state.draft:
            event.do("result", match=waiting[0].number, winner=event.rng.choice(WINNERS))
        elif cases:
            event.do("rule", case=cases[0][0], verdict="stands")
        else:
            assert view.status == "open"
            event.do("finish")
    pytest.fail("It never ended.")


def walk(format, seed, tally):
    rng = random.Random(seed)
    event = LocalTournament(seed=seed, ruleset="penance", **any_settings(rng, format))
    witness = Witness(event, (msgspec.json, msgspec.msgpack)[seed % 2])
    event.on_step, event.solves = witness.follow, False
    event.do("enter", people=[person(n) for n in range(1, rng.randint(2, 8) + 1)])
    for entrant in event.state.entrants if event.state.settings.lists else ():
        event.do("list", entrant, text="elves scout")
    for _ in range(STEPS):
        if event.journal.summary.outcome:
            break
        stumble(event, tally)
        # The witness moves only with a record, so a refusal that changed anything shows here.
        assert (event.state, event.journal.dice) == (witness.folded.state, witness.folded.dice)
    play_out(event)
    assert check(event.file()).verdict is Verdict.VERIFIED
    assert len(exports.whole(event.view)["standings"]) == len(event.state.entrants)
    return event


@pytest.mark.parametrize("format", FORMATS)
def test_whatever_is_sent_every_reader_agrees_and_the_event_can_be_finished(
    format, record_property
):
    tally, seeds = Counter(), range(bulk(16, soak=200))
    written = sum(walk(format, seed, tally).journal.number for seed in seeds)
    refused = tally.pop("refused")
    assert len(tally) >= 27, "the walk no longer reaches most commands"
    record_property("figures", {"walks": len(seeds), "records": written, "refusals": refused})


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_holds_for_a_field_whose_standings_wait_for_each_round(format, monkeypatch):
    monkeypatch.setattr(standings, "LIVE_ENTRANTS", 3)
    events = [walk(format, seed, Counter()) for seed in range(bulk(5, soak=60))]
    assert any(len(event.state.entrants) > 3 and event.state.rounds for event in events)
