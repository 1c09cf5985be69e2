"""The server's own log, for its operator."""

import logging
import sys

import structlog


def configure_logging(level: int = logging.INFO, *, as_json: bool = False) -> None:
    # format_exc_info gives plain tracebacks. The rich ones would print locals, secrets among them.
    console = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
    )
    # A standard handler, because it does not raise when the disk is full.
    output = logging.Logger("warlog")
    output.addHandler(logging.StreamHandler(sys.stderr))
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer() if as_json else console,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: output,
    )
    # websockets reports every stray connection with a traceback. Our handlers log their own faults.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
