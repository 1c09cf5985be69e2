"""The Python SDK (docs/sdk.md)."""

from warlog_client.battle import Battle
from warlog_client.campaign import Campaign
from warlog_client.client import Client, connect
from warlog_client.errors import Disconnected, Refused, Tampered, WarlogError
from warlog_client.followed import Update
from warlog_client.invitations import Invitation
from warlog_client.tournament import Tournament
from warlog_engine.terms import TimeControl

__all__ = [
    "Battle",
    "Campaign",
    "Client",
    "Disconnected",
    "Invitation",
    "Refused",
    "Tampered",
    "TimeControl",
    "Tournament",
    "Update",
    "WarlogError",
    "connect",
]
