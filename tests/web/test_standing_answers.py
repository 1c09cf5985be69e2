from random import Random

from playwright.async_api import expect

from tests.support.browsers import PHONE, adopt, bot


async def test_a_standing_answer_is_set_at_the_prompt_seen_and_undone(person, site, fight):
    who, battle = await person(**PHONE), await fight("penance")
    while (await battle.next_prompt()).kind != "react":
        await battle.answer(bot("penance"), Random(1))
    await adopt(who, site, battle)
    await expect(who.button("Take the hit, and from now on", exact=False)).to_be_visible()
    await who.choose("Now: ")
    await who.choose("React only above 8 damage")
    await who.play_until(".option:has-text('End this Casket')")
    forces = await who.tab("Forces")
    await expect(forces).to_contain_text("react only above 8 damage")
    for step in ("Standing answers", "Now: react only above 8", "Always ask whether to react"):
        await who.choose(step)
    await expect(forces).not_to_contain_text("react only above")
