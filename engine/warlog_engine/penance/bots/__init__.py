"""The bots that play Penance. They know only what their seat's view and options show."""

from warlog_engine.penance.bots.searching import searching_bot
from warlog_engine.penance.bots.sensible import sensible_bot

__all__ = ["searching_bot", "sensible_bot"]
