"""The real command, in a real pseudo-terminal."""

import asyncio
import os
import re
from contextlib import asynccontextmanager, suppress

from tests.support import eventually
from tests.support.processes import WARLOG

_STYLES = re.compile(rb"\x1b\[[0-9;]*m")


class Screen:
    def __init__(self, keyboard):
        self._keyboard, self._written = keyboard, b""

    def read(self):
        with suppress(OSError):
            self._written += os.read(self._keyboard, 1 << 16)

    def type(self, keys):
        os.write(self._keyboard, keys.encode())

    async def shows(self, text):
        await eventually(lambda: text.encode() in _STYLES.sub(b"", self._written))


@asynccontextmanager
async def terminal(*arguments, home):
    ours, theirs = os.openpty()
    settings = {"WARLOG_HOME": str(home), "PYTHONUTF8": "1", "COLUMNS": "140", "LINES": "50"}
    process = await asyncio.create_subprocess_exec(
        *WARLOG, *arguments, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | settings
    )
    screen, loop = Screen(ours), asyncio.get_running_loop()
    loop.add_reader(ours, screen.read)
    try:
        yield screen
        assert await asyncio.wait_for(process.wait(), 60) == 0
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
        loop.remove_reader(ours)
        os.close(ours)
        os.close(theirs)
