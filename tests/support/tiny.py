"""A scenario's file that is just enough to hang a rule on."""

TINY = """
name = "Tiny"
map = ["........", "........", "...#....", "........"]
[[roles]]
name = "Left"
deploy = [0, 0, 2, 4]
units = ["Leader"]
[[roles]]
name = "Right"
deploy = [6, 0, 2, 4]
units = ["Leader"]
[[zones]]
name = "Old Mill"
area = [4, 0, 1, 1]
[[zones]]
name = "Farm 2"
area = [4, 3, 1, 1]
"""


def changed(text, *pairs):
    for old, new in pairs:
        assert old in text, old
        text = text.replace(old, new)
    return text


def with_rule(rule):
    return f'{TINY}[[rules]]\nname = "R"\n{rule}\n'
