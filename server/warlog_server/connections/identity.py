"""Guests, and the tokens that bring them back."""

import secrets
from hashlib import sha256

from warlog_engine.text.names import name_fault
from warlog_engine.vocabulary import Refused
from warlog_server.node import Node
from warlog_server.store.contract import Guest


async def new_guest(node: Node, name: str) -> tuple[Guest, str]:
    token = secrets.token_urlsafe(32)
    return await name_guest(node, secrets.token_hex(8), token, name), token


async def name_guest(node: Node, id: str, token: str, name: str) -> Guest:
    if fault := name_fault("name", name, node.settings.max_name):
        raise Refused("bad_text", fault)
    guest = Guest(id, name.strip(" "))
    await node.store.add_guests({sha256(token.encode()).digest(): guest})
    return guest


async def returning_guest(node: Node, token: str) -> Guest:
    guest = await node.store.guest(sha256(token.encode()).digest())
    if guest is None:
        raise Refused("bad_token", "This server does not know that token.")
    return guest
