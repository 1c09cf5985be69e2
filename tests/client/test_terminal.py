import asyncio
from random import Random

import pytest
from textual import events
from textual.widgets import Input, OptionList, RichLog, Static

from tests.support import bulk
from tests.support.logs import LocalBattle, check
from tests.support.operators import begun, operator_of
from tests.support.processes import ROOT
from tests.support.timed import duel
from tests.support.wire import CLOSE_QUARTERS
from warlog_client import connect
from warlog_client.terminal import chat_commands, words
from warlog_client.terminal.app import WarlogApp
from warlog_client.terminal.battle_screen import BattleScreen
from warlog_client.terminal.board import BoardView
from warlog_engine.damn.bots import sensible_bot
from warlog_engine.penance.bots import sensible_bot as penance_bot
from warlog_engine.view import REFEREE
from warlog_replay.receipts import read_receipt


async def until(pilot, condition):
    async with asyncio.timeout(60):
        await pilot.pause()
        while not condition():
            await pilot.pause(0.01)


def text_of(app, widget):
    return str(app.screen.query_one(widget, Static).content)


def story(app):
    return " ".join(" ".join(line.text for line in app.screen.query_one(RichLog).lines).split())


def choice(app):
    return app.screen.orders.choice if isinstance(app.screen, BattleScreen) else None


async def choose(pilot, *keys):
    """Press keys at a choice, and wait for it to give way."""
    app = pilot.app
    await until(pilot, lambda: choice(app) or app.battle.view.outcome)
    before = choice(app)
    await pilot.press(*keys)
    await until(pilot, lambda: before is None or choice(app) is not before)


def burst(app, *keys):
    """Keys that arrive together, as over a slow link."""
    for key in keys:
        app.post_message(events.Key(key, key if len(key) == 1 else None))


async def at_first_move(pilot):
    await choose(pilot, "enter")  # deploy the rest
    await choose(pilot, "enter")  # the first unit
    await until(pilot, lambda: choice(pilot.app))


async def test_a_warning_stays_on_screen(server):
    async with connect(server.url, name="Player") as client:
        battle = await client.create("damn", bots=[None, "random"], options=CLOSE_QUARTERS)
        async with WarlogApp(client, battle).run_test() as pilot:
            async with connect(server.url, token=client.token) as elsewhere:
                await elsewhere.join(battle.id)
            await until(pilot, lambda: "key was replaced" in text_of(pilot.app, "#warnings"))


async def test_removed_text_leaves_the_screen(server):
    async with connect(server.url, name="Ada") as ada, connect(server.url, name="Troll") as troll:
        red, blue = await begun(ada, troll)
        async with WarlogApp(ada, red).run_test() as pilot:
            await blue.chat("During")
            await blue.concede()
            await blue.chat("Afterwards")
            await until(pilot, lambda: "Afterwards" in story(pilot.app))
            await troll.erase_self()
            words = ("Troll", "During", "Afterwards")
            await until(pilot, lambda: not any(word in story(pilot.app) for word in words))
            assert story(pilot.app).count("Chat from [removed]") == 2


async def test_the_chat_box_reports_and_mutes(server):
    async with (
        connect(server.url, name="Ada") as ada,
        connect(server.url, name="Bo") as bo,
        operator_of(server) as operator,
    ):
        red, blue = await begun(ada, bo)
        async with WarlogApp(ada, red).run_test() as pilot:
            for typed in ("/report said: go away", "/mute"):
                await pilot.press("c")
                pilot.app.screen.query_one(Input).value = typed
                await pilot.press("enter")
            await until(pilot, lambda: ada.server.ignored)
            await blue.chat("Unheard")
            await red.chat("Heard")
            await until(pilot, lambda: "Heard" in story(pilot.app))
            assert "Unheard" not in story(pilot.app)
        (report,) = (await operator.reports()).reports
        assert (report.guest, report.reason) == (bo.server.guest, "said: go away")


@pytest.mark.parametrize("size", bulk([(80, 24)], soak=[(80, 24), (120, 40)]))
async def test_a_battle_is_played_to_its_end_by_keyboard(server, size):
    async with connect(server.url, name="Player") as client:
        squads = [{"name": "Pair", "units": [{"unit": "leader"}, {"unit": "air-assault"}]}] * 2
        table = {"name": "M", "rows": ["." * 8] * 8, "zones": [[0, 0, 8, 3], [0, 5, 8, 3]]}
        options = {"map": table, "squads": squads, "rounds": 2}
        battle = await client.create("damn", bots=[None, "sensible"], options=options)
        async with WarlogApp(client, battle).run_test(size=size) as pilot:
            while battle.view.outcome is None:
                await choose(pilot, "enter")
            await until(pilot, lambda: battle.view.outcome.text in story(pilot.app))
            assert "R1 attack:" in story(pilot.app) and "Witnessed by Player." in story(pilot.app)
            assert f"Player witnessed all {battle.rolls_checked} rolls." in story(pilot.app)
            assert client.fingerprint in text_of(pilot.app, "#key")
            assert f"{battle.rolls_checked} rolls checked, sealed" in text_of(pilot.app, "#banner")


async def test_legal_moves_are_shown_and_the_odds_come_before_the_attack(server):
    async with connect(server.url, name="Player") as client:
        battle = await client.create("damn", bots=[None, "random"], options=CLOSE_QUARTERS)
        async with WarlogApp(client, battle).run_test(size=(120, 40)) as pilot:
            app = pilot.app
            await at_first_move(pilot)
            board, moves = app.screen.query_one(BoardView), choice(app)
            drawn = [board.render_line(y).text for y in range(8)]
            dots = {(x, y) for y in range(8) for x in range(8) if drawn[y][2 * x] == "•"}
            assert dots == {option.cell for option in moves.options[1:]}

            await choose(pilot, "down", "enter")
            assert "Attack 3: +3 Damage" in text_of(app, "#odds")
            assert "14.5% to wound" in text_of(app, "#odds")
            await pilot.press("escape")
            assert choice(app) is moves

            x, y = to = moves.options[5].cell
            await pilot.click(BoardView, offset=(2 * x, y))
            await until(pilot, lambda: choice(app) is not moves)
            first = choice(app).options[0]
            assert board.render_line(y).text[2 * x : 2 * x + 2] == "[]"
            x, y = first.cell
            await pilot.click(BoardView, offset=(2 * x, y))
            await until(pilot, lambda: first.piece in text_of(app, "#odds"))
            await battle.receipt()
            assert battle.view.pieces["R1"].cell != to
            await pilot.click(BoardView, offset=(2 * x, y))
            await until(pilot, lambda: f"R1 attacks Leader {first.piece}" in story(app))
            assert battle.view.pieces["R1"].cell == to


async def test_penance_is_played_on_hexes_with_a_hand_that_a_spectator_does_not_see(server):
    async with connect(server.url, name="Player") as client, connect(server.url) as onlooker:
        table = {"name": "M", "rows": ["..."] * 2, "heights": ["000", "020"]}
        options = {"map": table | {"zones": [[0, 0, 1, 2], [2, 0, 1, 2]]}, "rounds": 1}
        battle = await client.create("penance", bots=[None, "sensible"], options=options)
        async with WarlogApp(client, battle).run_test(size=(120, 40)) as pilot:
            app = pilot.app
            for _ in range(2):  # a faction, then a class
                await choose(pilot, "enter")
            await until(pilot, lambda: choice(app))
            board = app.screen.query_one(BoardView)
            assert board.render_line(3).text[6:8] == "^2"
            await pilot.click(BoardView, offset=(3, 3))
            await until(pilot, lambda: choice(app).kind == "list")
            await choose(pilot, "enter")
            await until(pilot, lambda: choice(app))
            assert board.render_line(2).text[2:4] == "R1"
            hand = [battle.view.cards[card].name for card in battle.view.zones["R1-hand"].cards]
            assert len(hand) == 6 and all(name in text_of(app, "#cards") for name in hand)
            while battle.view.outcome is None:
                await choose(pilot, "enter")
            assert "Secret: Church Scout R1 drew" in story(app)
        async with WarlogApp(onlooker, await onlooker.watch(battle.id)).run_test() as pilot:
            await until(pilot, lambda: battle.view.outcome.text in story(pilot.app))
            assert "Secret" not in story(pilot.app)
            assert " SP: " not in text_of(pilot.app, "#cards")
            await pilot.press("p")
            assert "discard (" in text_of(pilot.app, "#cards")


async def test_a_standing_answer_is_offered_at_the_prompt(server):
    async with connect(server.url, name="Player") as client:
        battle = await client.create("penance", bots=[None, "sensible"], options={"rounds": 100})
        while (prompt := await battle.next_prompt()).kind != "react":
            if prompt.kind == "act":
                await battle.send({"type": "end_turn"})
            else:
                await battle.answer(penance_bot, Random(1))
        async with WarlogApp(client, battle).run_test(size=(120, 40)) as pilot:
            await until(pilot, lambda: choice(pilot.app))
            await choose(pilot, "end", "up", "enter")
            await until(pilot, lambda: "Red sets a standing answer: " in story(pilot.app))


async def test_chat_saving_and_conceding(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with connect(server.url, name="[b]Player[/") as client:
        battle = await client.create("damn", title="[red]x[/]", bots=[None, "random"])
        async with WarlogApp(client, battle).run_test(size=(120, 40)) as pilot:
            app = pilot.app
            await until(pilot, lambda: choice(app))
            burst(app, "c", *"[/]qxc", "enter")
            await until(pilot, lambda: "Chat from [b]Player[/ (Red): [/]qxc" in story(app))
            assert "[red]x[/]" in text_of(app, "#banner")
            await pilot.press("x", "enter")
            assert battle.view.outcome is None and choice(app).label == "Choose your army"
            await pilot.press("x", "down", "enter")
            await until(pilot, lambda: battle.view.outcome)
            await pilot.press("s")
            await until(pilot, (tmp_path / f"{battle.id}.warlog").exists)
    (receipt,) = tmp_path.glob("*.receipt.json")
    saved = (tmp_path / f"{battle.id}.warlog").read_bytes()
    assert check(saved, receipt=read_receipt(receipt)).receipt_checked


async def test_a_list_is_brought_by_its_path_and_its_faults_are_shown(server, tmp_path):
    (file := tmp_path / "cats.csv").write_text("unit,count\nBeest,2\n")
    async with connect(server.url, name="Player") as client:
        battle = await client.create("damn", bots=[None, "random"])
        async with WarlogApp(client, battle).run_test(size=(120, 40)) as pilot:
            await until(pilot, lambda: choice(pilot.app))
            await pilot.press("end", "enter")
            burst(pilot.app, *str(file), "enter")
            await until(pilot, lambda: "Did you mean Beast?" in text_of(pilot.app, "#odds"))
            file.write_text("unit,count\nBeast,2\n")
            await choose(pilot, "enter")
            await choose(pilot, "enter")
            await until(pilot, lambda: "R2" in battle.view.pieces)
            assert battle.view.pieces["R2"].name == "Beast R2"


async def test_a_list_given_at_the_start_is_brought_unasked(server, tmp_path):
    (file := tmp_path / "one.toml").write_text('units = ["Sniper"]', encoding="utf-16")
    async with connect(server.url, name="Player") as client:
        battle = await client.create("damn", bots=[None, "random"])
        async with WarlogApp(client, battle, file).run_test(size=(120, 40)) as pilot:
            await until(pilot, lambda: "R1" in battle.view.pieces)
            assert battle.view.pieces["R1"].name == "Sniper R1"


async def test_a_group_is_sent_towards_any_square_by_keyboard(server):
    async with connect(server.url, name="Player") as client:
        options = CLOSE_QUARTERS | {"groups": True}
        battle = await client.create("damn", bots=[None, "random"], options=options)
        async with WarlogApp(client, battle).run_test(size=(120, 40)) as pilot:
            await choose(pilot, "enter")  # deploy the rest
            await choose(pilot, "enter")  # order a group
            await choose(pilot, "enter")  # all of them
            await choose(pilot, "down", "down", "down", "enter")
            await choose(pilot, "left", "enter")
            await until(
                pilot,
                lambda: any(
                    b"group" in u.record and b"advance" in u.record and b"R5" in u.record
                    for u in battle.history
                ),
            )


async def pick(pilot, words, presses=1):
    def labels():
        lists = pilot.app.screen.query(OptionList)
        return [str(option.prompt) for options in lists for option in options.options]

    await until(pilot, lambda: any(words in label for label in labels()))
    index = next(index for index, label in enumerate(labels()) if words in label)
    await pilot.press(*["down"] * index)
    burst(pilot.app, *["enter"] * presses)


async def test_the_lobby_starts_a_battle_that_another_player_then_joins(server):
    async with connect(server.url, name="Host") as host, connect(server.url, name="Guest") as guest:
        async with WarlogApp(host, None).run_test() as pilot:
            await pick(pilot, "against anyone")
            await pick(pilot, "Tidewater", presses=3)
            await until(pilot, lambda: isinstance(pilot.app.screen, BattleScreen))
            battle = pilot.app.battle
            assert str(battle.invitations[0]) in text_of(pilot.app, "#invitation")
            assert len(await host.lobby()) == 1
            await pilot.press("l")
            await pick(pilot, f"Resume {battle.id}")
            await until(pilot, lambda: isinstance(pilot.app.screen, BattleScreen))
        async with WarlogApp(guest, None).run_test() as pilot:
            await pick(pilot, f"Join   {battle.id}")
            await until(pilot, lambda: choice(pilot.app))
            assert "Tide Callers, 80 BP" in [one.label for one in choice(pilot.app).options]


async def test_the_lobby_keeps_itself_current_and_keeps_the_cursor_on_its_row(server):
    async with (
        connect(server.url, name="Host") as host,
        connect(server.url) as onlooker,
        WarlogApp(onlooker, None).run_test() as pilot,
    ):
        options = pilot.app.screen.query_one(OptionList)
        first = await host.create("damn", title="First")
        await until(pilot, lambda: options.option_count == 1)
        await host.create("damn", title="Second")
        await until(pilot, lambda: options.option_count == 2)
        assert (options.highlighted, options.highlighted_option.id) == (1, first.id)


async def test_the_lobby_leads_with_a_battle_once_it_waits_for_me(server, stack):
    fight = await duel(stack, server.url, decision=3 * 86_400 - 60)
    waiter = fight.in_turn()[1]
    async with WarlogApp(fight.clients[waiter.seat], None).run_test() as pilot:
        options = pilot.app.screen.query_one(OptionList)
        await until(pilot, lambda: options.option_count)
        assert options.get_option_at_index(0).id != waiter.id
        await fight.move()
        await until(pilot, lambda: options.get_option_at_index(0).id == waiter.id)
        assert str(options.get_option_at_index(0).prompt).startswith("Your turn, 2d 23h left.")


async def test_the_lobby_joins_the_queue_and_leaves_it(server, guests):
    ada, bo = await guests(server, "Ada", "Bo")
    await bo.waiting()
    async with WarlogApp(ada, None).run_test() as pilot:
        for is_staying in (False, True):
            await until(pilot, lambda: "against anyone" in str(pilot.app.screen._actions))
            await pilot.press("f")
            await pick(pilot, "DAMN!, long")
            await until(pilot, lambda: bo._news.waiting)
            if not is_staying:
                await pilot.press("escape")
                await until(pilot, lambda: not bo._news.waiting)
        battle = await bo.queue("damn", "long")
        await until(pilot, lambda: isinstance(pilot.app.screen, BattleScreen))
        assert pilot.app.battle.id == battle.id


async def test_a_player_of_a_private_battle_is_shown_its_link(server):
    async with connect(server.url, name="Host") as host:
        battle = await host.create("damn", bots=[None, "random"], visibility="private")
        async with WarlogApp(host, battle).run_test(size=(120, 40)) as pilot:
            assert f"#{battle.link.code}" in text_of(pilot.app, "#invitation")


async def test_a_spectator_sees_the_battle_live_and_has_no_controls(server):
    async with connect(server.url, name="Player") as client, connect(server.url) as onlooker:
        options = CLOSE_QUARTERS | {"rounds": 1}
        battle = await client.create("damn", bots=[None, "random"], options=options)
        async with WarlogApp(onlooker, None).run_test(size=(120, 40)) as pilot:
            await pick(pilot, f"Watch  {battle.id}")
            await until(pilot, lambda: isinstance(pilot.app.screen, BattleScreen))
            await pilot.press("x", "c")
            assert choice(pilot.app) is None
            outcome = await battle.play(sensible_bot)
            await until(pilot, lambda: text_of(pilot.app, "#question") == outcome.text)
            x, y = battle.view.pieces["B1"].cell
            row = pilot.app.screen.query_one(BoardView).render_line(y).text
            assert row[2 * x : 2 * x + 2] == "B1"


async def test_the_clock_shows_and_offers_and_disputes_are_typed_in_the_chat(server, stack):
    judge = await stack.enter_async_context(connect(server.url, name="Judge"))
    fight = await duel(stack, server.url, host=judge, bank=3 * 86_400 - 1800)
    red, blue = fight.battles
    async with WarlogApp(fight.clients[0], red).run_test() as pilot:
        for typed, seen in (("/dispute roll 1 odd", "PAUSED (dispute)"), ("/draw", "Red offers")):
            burst(pilot.app, "c")
            await until(pilot, lambda: pilot.app.screen.query_one("#chat").has_focus)
            pilot.app.screen.query_one("#chat").value = typed
            await pilot.press("enter")
            await until(pilot, lambda seen=seen: seen in text_of(pilot.app, "#banner"))
        assert "Red 2d 23h · Blue 2d 23h" in text_of(pilot.app, "#banner")
        assert (choice(pilot.app), text_of(pilot.app, "#question")) == (None, "Play is paused.")
        await fight.refereed.rule("stands", "It is fine")
        await until(pilot, lambda: bool(choice(pilot.app)) == bool(red.view.owed_by(0)))
        await blue.offer("draw")
        await until(pilot, lambda: "The players agreed" in story(pilot.app))


async def test_a_referee_rules_in_the_chat_and_anyone_audits_a_roll(server, stack):
    judge = await stack.enter_async_context(connect(server.url, name="Judge"))
    fight = await duel(stack, server.url, host=judge)
    await fight.battles[0].dispute("Odd", roll=1)
    async with WarlogApp(judge, fight.refereed).run_test(size=(120, 40)) as pilot:
        app = pilot.app
        await until(pilot, lambda: "Type /rule" in text_of(app, "#banner"))
        burst(app, "c", *"/rule awarded blue Cocked", "enter")
        await until(pilot, lambda: fight.refereed.view.outcome)
        assert fight.refereed.view.outcome.winner == 1
        burst(app, "a", "1", "enter")
        await until(pilot, lambda: app.screen.query("#reading"))
        assert "The recomputed faces match the log." in text_of(app, "#reading")
        await pilot.press("escape")
        assert isinstance(app.screen, BattleScreen)


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("/rule stands: flat", {"type": "rule", "verdict": "stands", "reason": "flat"}),
        (
            "/rule adjusted r1 -2 flat",
            {"type": "rule", "verdict": "adjusted", "piece": "R1", "health": -2, "reason": "flat"},
        ),
        ("/resume lunch is over", {"type": "hold", "on": False, "reason": "lunch is over"}),
        ("/hide r1: fog", {"type": "hide_unit", "unit": "R1", "reason": "fog"}),
        ("/reveal R1 sun", {"type": "reveal_unit", "unit": "R1", "reason": "sun"}),
        (
            "/move r1 8, 12 fog",
            {"type": "adjust_unit", "unit": "R1", "to": [8, 12], "reason": "fog"},
        ),
        ("/bots random", {"type": "seat_bot", "bot": "random"}),
        ("Night falls", {"type": "narrate", "text": "Night falls"}),
    ],
)
def test_what_a_referee_types(typed, command):
    assert chat_commands.command(typed, REFEREE) == command


async def test_each_of_several_invitations_says_whose_seat_it_is(server):
    async with connect(server.url, name="Judge") as judge:
        battle = await judge.create("damn", seat=None, referee=True)
        async with WarlogApp(judge, battle).run_test() as pilot:
            assert f"Blue with: {battle.invitations[1]}" in text_of(pilot.app, "#invitation")


async def test_the_lobby_starts_a_game_that_has_no_maps(cards, server):
    async with connect(server.url, name="Host") as host, WarlogApp(host, None).run_test() as pilot:
        (game,) = (one.name for one in host.server.rulesets if one.id == "cards")
        await pick(pilot, f"{game} against anyone")
        await until(pilot, lambda: isinstance(pilot.app.screen, BattleScreen))
        assert pilot.app.battle.view.ruleset == "cards"


async def test_a_scenario_shows_its_objectives_score_and_events_and_takes_a_story(server):
    village = (ROOT / "docs/examples/lost-village.toml").read_text("utf-8")
    village += '[[rules]]\nname = "Dusk"\non = "start"\nthen = { do = "say", text = "[b]Night" }'
    async with connect(server.url, name="Player") as client:
        options = {"scenario": village, "tokens": True, "secrets": True}
        battle = await client.create("damn", options=options, fill="random")
        async with WarlogApp(client, battle).run_test(size=(120, 50)) as pilot:
            app = pilot.app
            await choose(pilot, "enter")  # deploy the rest
            await until(pilot, lambda: choice(app) and battle.view.prompts[0].kind == "turn")
            mission = text_of(app, "#mission")
            for wanted in (
                "Keep the beasts out",
                "Beasts: Fires 0",
                "Secret objective: ",
                "[b]Night",
            ):
                assert wanted in mission
            await pilot.press("m")
            assert "Two fires win." in text_of(app, "#mission").removeprefix(mission)
            board = app.screen.query_one(BoardView)
            assert "◇" in "".join(board.render_line(y).text for y in range(12))

            labels = [option.label for option in choice(app).options]
            await pilot.press(*["down"] * labels.index("Flashback: an ally"), "enter")
            await pilot.press(*"Kit", "enter")
            await until(pilot, lambda: "an ally. The story: Kit" in story(app))


def test_a_piece_with_a_panel_is_described_by_it_and_not_by_its_raw_figures():
    view = LocalBattle(1, "penance").start().play(("sensible",), until=15).journal.view(None)
    told = words.inspect(view, view.pieces["R1"].cell, view.pieces["R1"]).plain
    assert view.panels["R1"].text in told
    assert "half sp" not in told


def test_a_side_that_the_rest_play_on_without_is_marked_out():
    battle = LocalBattle(options={"sides": 3}).start()
    battle.do(1, {"type": "concede"})
    seats = words.status(battle.journal.view(1)).plain.splitlines()[:3]
    assert [line[2:] for line in seats] == [
        "Red: Player 0",
        "Blue: Player 1 (you), out",
        "Green: Player 2",
    ]


async def test_chat_goes_on_after_the_battle_and_a_rematch_takes_its_place(server):
    async with connect(server.url, name="Ada") as ada, connect(server.url, name="Bo") as bo:
        red = await ada.create("damn", options=CLOSE_QUARTERS)
        blue = await bo.join(red.invitations[0])
        async with (app := WarlogApp(ada, red)).run_test(size=(120, 40)) as pilot:
            await blue.concede()
            await blue.chat("Well played")
            await until(pilot, lambda: "Chat from Bo (Blue): Well played" in story(app))
            await pilot.press("c", "g", "r", "enter")
            await until(pilot, lambda: "Chat from Ada (Red): gr" in story(app))
            await (his := await bo.postgame(blue)).offer()
            await until(pilot, lambda: "Bo offers a rematch" in text_of(app, "#postgame"))
            await pilot.press("c", *"/decline", "enter")
            await his.until(lambda: his.view.declined_by == 0)
            await pilot.press("r")
            await until(pilot, lambda: "Waiting for Bo" in text_of(app, "#postgame"))
            again = await bo.rematch(blue)
            await until(pilot, lambda: app.battle.id == again.id and choice(app))
            assert (app.battle.seat, len(app.screen_stack)) == (1, 2)


async def test_it_leaves_tasks_to_start_as_on_the_oldest_python(server, monkeypatch):
    async def look(pilot):
        pilot.app.exit([asyncio.get_running_loop().get_task_factory()])

    # Python 3.11 has none of its own.
    monkeypatch.setattr(
        asyncio, "eager_task_factory", lambda _, work, **more: asyncio.Task(work), raising=False
    )
    async with connect(server.url) as client:
        assert await WarlogApp(client, None).run_async(headless=True, auto_pilot=look) == [None]
