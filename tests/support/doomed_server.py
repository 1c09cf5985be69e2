"""A server that kills itself just before, or just after, storing the command with id "fatal".

It first writes that record beside its folder, so that a test can see what nobody else did.
"""

import argparse
import asyncio
import os
import signal
from pathlib import Path

from warlog_replay.records import read_record
from warlog_server.app import running
from warlog_server.diagnostics import configure_logging
from warlog_server.settings import Settings
from warlog_server.store import opening
from warlog_server.store.sqlite import SqliteStore

parser = argparse.ArgumentParser()
parser.add_argument("when", choices=["before", "after"])
parser.add_argument("--port", type=int)
parser.add_argument("--data", type=Path)
arguments = parser.parse_args()


class DoomedStore(SqliteStore):
    async def append(self, info, follows, entry, *rest):
        fatal = read_record(entry.public, entry.number).id == "fatal"
        if not fatal or arguments.when == "after":
            await super().append(info, follows, entry, *rest)
        if fatal:
            arguments.data.with_suffix(".record").write_bytes(entry.public)
            await asyncio.sleep(0.2)  # time for anything sent too early to get out
            os.kill(os.getpid(), signal.SIGKILL)


async def main():
    settings = Settings(port=arguments.port, data=arguments.data)
    opening.SqliteStore = DoomedStore
    async with running(settings) as server:
        print(server.url, flush=True)
        await asyncio.Future()


configure_logging()
asyncio.run(main())
