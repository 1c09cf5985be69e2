import os


def bulk(usual, *, soak):
    """How many seeded cases to run: a sample, or under `make soak` the lot."""
    return soak if os.environ.get("WARLOG_SOAK") else usual
