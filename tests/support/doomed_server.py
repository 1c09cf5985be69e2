"""A server that kills itself just before, or just after, one write.

That is the command with id "fatal", unless `--at` names a type of command, `declare:TYPE` or
`create:N`, the Nth log. It first writes the record beside its folder, for a test to see.
"""

import argparse
import asyncio
import itertools
import os
import signal
from functools import partial
from pathlib import Path

from warlog_replay.records import read_part, read_record
from warlog_server.app import running
from warlog_server.diagnostics import configure_logging
from warlog_server.settings import Settings

parser = argparse.ArgumentParser()
parser.add_argument("when", choices=["before", "after"])
parser.add_argument("--port", type=int)
parser.add_argument("--data", type=Path)
parser.add_argument("--redis")
parser.add_argument("--at", default="fatal")
arguments = parser.parse_args()
created = itertools.count(1)


async def write_or_die(write, entry, names):
    fatal = arguments.at in names
    if not fatal or arguments.when == "after":
        await write()
    if fatal:
        if arguments.data:
            arguments.data.with_suffix(".record").write_bytes(entry.public)
            await asyncio.sleep(0.2)  # time for anything sent too early to get out
        os.kill(os.getpid(), signal.SIGKILL)


def doom(store):
    append, create = store.append, store.create

    async def doomed_append(info, follows, entry, *rest):
        record = read_record(entry.public, entry.number)
        names = (record.id, (record.command or {}).get("type"))
        if record.witnesses is not None:
            names += (f"declare:{read_part(entry.parts[0], entry.number).command['type']}",)
        await write_or_die(partial(append, info, follows, entry, *rest), entry, names)

    async def doomed_create(stored, entries, due):
        # One at a time, so that the rest of the round is not opened while it dies.
        async with creating:
            names = (f"create:{next(created)}",)
            await write_or_die(partial(create, stored, entries, due), entries[0], names)

    creating = asyncio.Lock()
    store.append, store.create = doomed_append, doomed_create


async def main():
    place = {"redis": arguments.redis} if arguments.redis else {"data": arguments.data}
    async with running(Settings(port=arguments.port, tick_seconds=0.1, **place)) as server:
        doom(server.store)
        print(server.url, flush=True)
        await asyncio.Future()


configure_logging()
asyncio.run(main())
