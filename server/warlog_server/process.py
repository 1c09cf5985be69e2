"""Settings of the whole process, for one that does nothing but serve."""

import gc
import sys
from contextlib import suppress

import structlog

from warlog_engine.registry import rulesets

logger = structlog.get_logger()

_YOUNG_OBJECTS = 10_000
_SWITCH_SECONDS = 0.001


def prepare(connections: int) -> None:
    _allow_sockets(connections)
    # Code and catalogues live for ever, and every full collection would stop to walk them.
    rulesets()
    gc.freeze()
    # A command's objects outlive Python's usual 700, since they wait for the disk.
    gc.set_threshold(_YOUNG_OBJECTS)
    # The event loop waits this long behind a thinking thread, after each call to the system.
    sys.setswitchinterval(_SWITCH_SECONDS)


def _allow_sockets(connections: int) -> None:
    """A process often starts with leave to open only 1,024 files."""
    if sys.platform == "win32":
        return
    import resource

    (soft, hard), wanted = resource.getrlimit(resource.RLIMIT_NOFILE), connections + 200
    if soft != resource.RLIM_INFINITY and soft < wanted:
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
        if (allowed := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < wanted:
            logger.warning("`ulimit -n` is too low for max_connections", files=allowed)
