"""A server with its operator, and guests who may come from addresses of their own."""

from contextlib import asynccontextmanager
from ipaddress import ip_network

import pytest

from warlog_client import Refused, connect
from warlog_protocol.links import OperatorLink
from warlog_server.moderation import link

BEHIND_A_PROXY = {"proxies": (ip_network("127.0.0.1"),)}


def at(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


async def link_to(server):
    return str(OperatorLink(server.url, await link.issue(server.settings)))


@asynccontextmanager
async def operator_of(server):
    async with connect(server.url) as client:
        yield client.operate(await link_to(server))


async def refusal(request):
    with pytest.raises(Refused) as refused:
        await request
    return refused.value


async def begun(maker, other, **terms):
    first = await maker.create("damn", **terms)
    battles = first, await other.join(first.invitations[0])
    for battle in battles:
        await battle.until(lambda battle=battle: battle.view.status == "running")
    return battles
