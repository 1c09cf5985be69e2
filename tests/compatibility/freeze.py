"""`make freeze`: records whatever is new, and changes nothing that was frozen before."""

import logging

from tests.compatibility import outcomes, stores, surface
from warlog_server.diagnostics import configure_logging

if __name__ == "__main__":
    configure_logging(logging.ERROR)
    for name in surface.SURFACES:
        surface.freeze(name)
    for log in outcomes.LOGS:
        outcomes.freeze(*log)
    stores.freeze()
