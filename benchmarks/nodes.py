"""What a second node on the same Redis adds to the served skirmish."""

from functools import partial

import uvloop

from benchmarks import drivers
from benchmarks.measures import medians, ratio
from benchmarks.skirmish import (
    ADDRESS,
    CONTENDERS,
    ROOT,
    measure,
    on_core,
    serving,
    started,
)

FIGURE = "per s, with a core each"


class WholeRoom(drivers.WarlogRoom):
    """All four connections go to one of the nodes."""

    def address(self):
        return self.url[self.number % len(self.url)]


class SplitRoom(drivers.WarlogRoom):
    """A player and a spectator on each node, so both must follow every record."""

    def address(self):
        return self.url[len(self.sockets) % len(self.url)]


def rates(urls, redis, nodes, room_type):
    with on_core(slice(1, 2)):
        result = uvloop.run(measure(urls, [redis, *nodes], room_type, each=True))
    of_redis, *of_nodes = result["CPU s a command"]
    return {
        FIGURE: 1 / max(of_redis, *of_nodes),
        "µs on the busier node": 1e6 * max(of_nodes),
        "µs on Redis": 1e6 * of_redis,
    }


def one_node():
    with serving(CONTENDERS["warlog, Redis"][0]) as (url, (node, redis)):
        return rates([url], redis, [node], WholeRoom)


def two_nodes(room_type):
    with (
        serving(CONTENDERS["warlog, Redis"][0]) as (url, (node, redis)),
        started(node.cmdline(), ROOT, ADDRESS) as (other_url, other),
    ):
        return rates([url, other_url], redis, [node, other], room_type)


def run():
    contenders = {"whole": partial(two_nodes, WholeRoom), "split": partial(two_nodes, SplitRoom)}
    figures = medians({"one node": one_node} | contenders)
    return {
        f"two_nodes_{name}_vs_one": ratio(figures, FIGURE, name, "one node") for name in contenders
    }
