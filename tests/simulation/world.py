"""An event loop with its own clock and network, so that a seed decides everything."""

import asyncio
import selectors
from collections import deque
from types import SimpleNamespace

_END = object()


class _Clock(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        if timeout is None:
            raise RuntimeError("everything is waiting, and nothing is due")
        self.now += timeout
        return []


class World(asyncio.SelectorEventLoop):
    """A connection to any address reaches any listening node, as through a balancer."""

    def __init__(self, rng):
        self._clock = _Clock()
        super().__init__(self._clock)
        self.rng, self.listeners, self.pipes = rng, [], []

    def time(self):
        return self._clock.now

    def lag(self):
        """Mostly a few milliseconds, and now and then long enough to change the order of things."""
        return self.rng.expovariate(5 if self.rng.random() < 0.02 else 300)

    def run_in_executor(self, executor, function, *arguments):
        future = self.create_future()

        def run():
            try:
                outcome = (future.set_result, function(*arguments))
            except Exception as error:
                outcome = (future.set_exception, error)
            if not future.cancelled():
                outcome[0](outcome[1])

        self.call_later(self.rng.random() / 1000, run)
        return future

    async def create_server(self, factory, host, port, **_):
        self.listeners.append(Listener(self, factory))
        return self.listeners[-1]

    async def create_connection(self, factory, **_):
        await asyncio.sleep(self.lag())
        if not self.listeners:
            raise ConnectionRefusedError("no node is listening")
        listener = self.rng.choice(self.listeners)
        near, far = Pipe(self, factory(), listener), Pipe(self, listener.factory(), listener)
        near.peer, far.peer = far, near
        for end in (near, far):
            self.pipes.append(end)
            end.protocol.connection_made(end)
        return near, near.protocol


class Listener:
    sockets = ()

    def __init__(self, world, factory):
        self.world, self.factory = world, factory

    def is_serving(self):
        return self in self.world.listeners

    def close(self):
        if self.is_serving():
            self.world.listeners.remove(self)

    def get_loop(self):
        return self.world

    async def wait_closed(self):
        pass


class Pipe(asyncio.Transport):
    """One end of a connection. Bytes arrive in order, late, and perhaps in other pieces."""

    def __init__(self, world, protocol, listener):
        super().__init__({"peername": ("192.0.2.1", 1), "socket": SimpleNamespace()})
        self.world, self.protocol, self.listener = world, protocol, listener
        self._arriving, self._paused, self._closed = deque(), False, False

    def write(self, data):
        if not self._closed:
            cut = self.world.rng.randrange(len(data)) if self.world.rng.random() < 0.1 else 0
            for piece in filter(None, (bytes(data[:cut]), bytes(data[cut:]))):
                self.peer._expect(piece)

    def _expect(self, piece):
        self._arriving.append(piece)
        self.world.call_later(self.world.lag(), self._deliver)

    def _deliver(self):
        if self._arriving and not (self._paused or self._closed):
            if (piece := self._arriving.popleft()) is _END:
                self.protocol.eof_received()
                self.close()
            else:
                self.protocol.data_received(piece)

    def pause_reading(self):
        self._paused = True

    def resume_reading(self):
        self._paused = False
        for _ in self._arriving:
            self.world.call_soon(self._deliver)

    def write_eof(self):
        self.peer._expect(_END)

    def close(self):
        if not self._closed:
            self._closed = True
            self.world.pipes.remove(self)
            self.write_eof()
            self.world.call_soon(self.protocol.connection_lost, None)

    def abort(self):
        """Some of what was on its way still arrives, as after a real reset."""
        for _ in range(0 if self._closed else self.world.rng.randint(0, len(self.peer._arriving))):
            self.peer._arriving.pop()
        self.close()

    def is_closing(self):
        return self._closed

    def can_write_eof(self):
        return True

    def get_write_buffer_size(self):
        return 0

    def set_write_buffer_limits(self, high=None, low=None):
        pass
