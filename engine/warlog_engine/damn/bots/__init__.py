"""The bots that play DAMN!. They know only what their seat's view and options show."""

from warlog_engine.damn.bots.searching import searching_bot
from warlog_engine.damn.bots.sensible import sensible_bot

__all__ = ["searching_bot", "sensible_bot"]
