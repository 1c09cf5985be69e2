"""How long `warlog --help` takes, beside an interpreter that does nothing."""

import subprocess
import sys
import time
from functools import partial

from benchmarks.measures import medians

COMMANDS = {"warlog --help": ("-m", "warlog_cli", "--help"), "python": ("-c", "")}


def measure(arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return {"ms": 1000 * (time.perf_counter() - start)}


def run():
    figures = medians({name: partial(measure, one) for name, one in COMMANDS.items()}, rounds=7)
    return {"help_ms": round(figures["warlog --help", "ms"])}
