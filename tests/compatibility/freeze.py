"""`make freeze`: records whatever is new, and changes nothing that was frozen before."""

import logging
import subprocess
import sys

from tests.compatibility import outcomes, stores, surface
from warlog_server.diagnostics import configure_logging

if __name__ == "__main__":
    configure_logging(logging.ERROR)
    for name in surface.SURFACES:
        surface.freeze(name)
    for log in outcomes.LOGS:
        outcomes.freeze(*log)
    if not all(outcomes.path_now(*log, outcomes.GLEANED).exists() for log in outcomes.LOGS):
        gleaning = ["--quiet", "-p", "tests.compatibility.gleaning", "tests/engine"]
        subprocess.run([sys.executable, "-m", "pytest", *gleaning], check=True)
    stores.freeze()
