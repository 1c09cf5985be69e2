"""Bots that are named as module:function, by an entry point or on the command line."""

from functools import cached_property
from inspect import signature
from pkgutil import resolve_name
from traceback import walk_tb
from typing import Any, cast

from warlog_engine.choices import Bot, game_parameter
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Json, Refused, WarlogError

_CALLERS = ("importlib", "pkgutil", "warlog_engine", "warlog_replay", "warlog_server", "warlog_lab")


class ImportedBot:
    """It is imported when it is first used, so a server can list it and never run its code."""

    def __init__(self, target: str) -> None:
        self.target = target

    def __call__(self, *arguments: Any, **extra: Any) -> Json:
        try:
            return self.__wrapped__(*arguments, **extra)
        except WarlogError:
            raise
        except (Exception, SystemExit) as error:
            raise Refused("bot_failed", f"The bot {self.target} raised {cause(error)}") from error

    @cached_property
    def __wrapped__(self) -> Bot:
        """Under this name, `inspect.signature` finds the function's own parameters."""
        module, _, function = self.target.partition(":")
        if not all(part.isidentifier() for part in f"{module}.{function}".split(".")):
            raise Refused(
                "unknown_bot", f"Name a bot as module:function, not {quoted(self.target)}."
            )
        try:
            loaded = resolve_name(f"{module}:")
        except (Exception, SystemExit) as error:
            why = f"Importing {module} raised {cause(error)}"
            if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
                why = f"There is no module {module}, in this folder or installed."
            raise Refused("unknown_bot", why) from error
        try:
            bot = cast(Bot, resolve_name(self.target))
            extra = {"game": None} if game_parameter(bot) else {}
            signature(bot).bind(None, None, None, **extra)
        except AttributeError as error:
            place = getattr(loaded, "__file__", None) or f"The module {module}"
            raise Refused("unknown_bot", f"{place} has no function {function}.") from error
        except (TypeError, ValueError) as error:
            why = f"{self.target} is not a bot, which is a function of (view, ask, rng)."
            raise Refused("unknown_bot", why) from error
        return bot


def cause(error: BaseException) -> str:
    """With the line at which it left the first module that is not ours."""
    lines = [
        (frame.f_code.co_filename, number)
        for frame, number in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _CALLERS
    ]
    places = [f" ({file}, line {number})" for file, number in lines if file == lines[0][0]]
    said = f": {error}"[:300] if str(error) else ""
    return f"{type(error).__name__}{said}{''.join(places[-1:])}."
