"""What the SDK raises, besides `Refused`."""

from warlog_engine.vocabulary import WarlogError


class Disconnected(WarlogError):
    """The server cannot be reached. A command under way may or may not have been logged."""


class Tampered(WarlogError):
    """The server sent something that an honest one could not have."""


class WrongKey(Tampered):
    """The server's key is not the pinned one or a successor. It was told no token or password."""

    def __init__(self, keys: list[str], pinned: str) -> None:
        super().__init__(f"The server signs with key {keys[0]}, not the pinned {pinned}.")
        self.keys = keys
        """Its own, and then those that it took over from."""
