"""The Python SDK (docs/sdk.md)."""

from warlog_client.battle import Battle, Update
from warlog_client.client import Client, connect
from warlog_client.errors import Disconnected, Refused, Tampered, WarlogError
from warlog_client.invitations import Invitation

__all__ = [
    "Battle",
    "Client",
    "Disconnected",
    "Invitation",
    "Refused",
    "Tampered",
    "Update",
    "WarlogError",
    "connect",
]
