import json

from tests.cli.terminals import terminal
from tests.support.packs import ASH_FILE, MARSH, MARSH_FILE
from tests.support.processes import warlog


def test_a_pack_check_exits_by_what_it_finds(tmp_path):
    (file := tmp_path / "pack.toml").write_text(MARSH.replace("range = 8", "range = 80"), "utf-16")
    done = warlog("pack", "check", file, "--json")
    (fault,) = json.loads(done.stdout)["faults"]
    assert (done.returncode, fault["place"]) == (1, "line 9, unit 'Reed Stalker', range")
    file.write_text(MARSH.replace("range = 8", "range = far"), "utf-8")
    done = warlog("pack", "check", file)
    assert (done.returncode, "at line 9" in done.stderr) == (2, True)


def test_a_list_is_checked_with_a_pack_of_its_own_game(tmp_path):
    (file := tmp_path / "list.toml").write_text('units = ["Fen Witch"]')
    assert "20 of 80 BP" in warlog("army", "check", file, "--pack", MARSH_FILE).stdout
    done = warlog("army", "check", file, "--pack", ASH_FILE)
    assert done.stderr == "That pack is for the game 'penance', not damn. Use --ruleset.\n"


async def test_a_guest_with_no_copy_of_the_pack_brings_a_list_from_it(server, guests, tmp_path):
    (file := tmp_path / "list.toml").write_text('name = "Coven"\nunits = ["Fen Witch"]')
    (ada,) = await guests(server, "Ada")
    battle = await ada.create("damn", options={"pack": MARSH, "squads": ["Fen Patrol"]})
    joining = ("play", str(battle.invitations[0]), "--army", str(file), "--name", "Bo")
    async with terminal(*joining, home=tmp_path) as screen:
        await screen.shows("This battle has a homebrew pack, Marsh Folk, and is not rated.")
        await battle.until(lambda: "B1" in battle.view.pieces)
        assert battle.view.pieces["B1"].name == "Fen Witch B1"
        await screen.shows("Fen Witch")
        screen.type("q")
