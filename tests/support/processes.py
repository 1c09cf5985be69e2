"""The real command and the real server, as child processes."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
WARLOG = [sys.executable, "-m", "warlog_cli"]


def warlog(*arguments, cwd=None, **environment):
    """Runs the command, and insists that it gives no traceback."""
    done = subprocess.run(
        [*WARLOG, *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        timeout=120,
        stdin=subprocess.DEVNULL,
    )
    assert "Traceback" not in done.stderr
    return done


class ServerProcess:
    """Keeps its folder and its port from one start to the next."""

    def __init__(self, folder, *options):
        self.folder, self.options, self.port, self.process = folder, options, 0, None
        self.log = folder.with_suffix(".log")

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}"

    async def start(self, command=(*WARLOG, "serve")):
        with self.log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *command,
                *("--port", str(self.port), *self.options),
                *(() if "--redis" in self.options else ("--data", str(self.folder))),
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=ROOT,
            )
        found = re.search(rb"ws://127.0.0.1:(\d+)", await self.process.stdout.readline())
        assert found, self.log.read_text()
        self.port = int(found[1])

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        if self.process is not None:
            await self.kill()
