# SPDX-License-Identifier: Apache-2.0
"""The tests of `nc_link`, which run in nc_link_harness.sv."""

from pathlib import Path

from neurocores.rtl import RTL_DIR
from neurocores_tb import env as kit
from neurocores_tb.system.link_bench import (
    IDLE,
    OPENING,
    PLAN,
    STOP_BIT,
    LinkBench,
    LinkBuild,
    on_line,
    read,
    receive,
    send,
    write,
)
from neurocores_tb.system.link_model import BUFFER, END, ESC, REFUSED_ADDRESS, packet


class LinkTest(kit.BenchTest):
    bench: LinkBench

    async def ask(self, *requests: bytes) -> None:
        """Send requests, each after the reply to the one before."""
        await self.env.run([on_line(each) for each in requests])

    def change(self) -> bytes:
        """Return a request that changes both the stand-in's word and its count."""
        return self.bench.request(write(5, self.bench.data(4)), send(b"a"), receive(1))

    def look(self) -> bytes:
        """Return a request whose reply shows every change so far."""
        return self.bench.request(read(0), send(b"a"), receive(1))


class Damage(LinkTest):
    """A request with any one byte lost, added or changed has no effect, and the next is heard."""

    async def stimulus(self) -> None:
        await self.ask(OPENING)
        bench, good = self.bench, self.bench.request(send(END))
        damaged = [packet(b""), good[:-1] + ESC + END, good.replace(b"\xdb\xdc", b"\xdb\xdb\xdc")]
        damaged.append(bench.request(send(ESC)).replace(b"\xdb\xdd", b"\xdbx", 1))
        for at in range(1, len(good) - 1):
            flipped = bytes([good[at] ^ (1 << bench.draw(0, 7))])
            for middle in (b"", flipped, b"\x55" + good[at : at + 1]):
                damaged.append(good[:at] + middle + good[at + 1 :])
        await self.ask(b"".join(damaged) + self.look())


class Noise(LinkTest):
    """A glitch starts no byte, and a byte with a low stop bit is dropped."""

    async def stimulus(self) -> None:
        await self.ask(OPENING)
        first, second = on_line(self.change()), on_line(self.change())
        unstopped = ((second[2][0] & ~STOP_BIT, 0), (IDLE, 0))
        await self.env.run([(*first[:3], (IDLE, 1), *first[3:])])
        await self.env.run([(*second[:2], *unstopped, *second[3:], *on_line(self.look()))])


class Repeats(LinkTest):
    """A repeated request gets the same reply, and has no second effect."""

    async def stimulus(self) -> None:
        early, change = self.change(), self.change()
        await self.ask(early, early, OPENING, OPENING, change, change, change, self.look())
        await self.ask(OPENING, change, self.look())


class Busy(LinkTest):
    """A request that comes during another is ignored, but an opening always gets through."""

    async def stimulus(self) -> None:
        bench = self.bench
        long = bench.request(read(0, 50), read(1))  # its end is still unread as the next arrives
        await self.ask(OPENING, long + self.change(), bench.request() + long, self.look())
        stuck = bench.request(send(b"ab", last=False), receive(3))
        await self.ask(stuck + self.change() + OPENING, self.look())


class Failures(LinkTest):
    """A command that fails gives its status, and those after it are not carried out."""

    async def stimulus(self) -> None:
        word = self.bench.data(4)
        wrong = [bytes([code]) + read(0)[1:] for code in (6, 7, 8, 0x10, 0x20, 0x40, 0x80)]
        wrong += [read(REFUSED_ADDRESS - 1, 3), write(REFUSED_ADDRESS - 1, 3 * word)]
        wrong += [send(b"a") + receive(2), send(b"a") + receive(1, last=False)]
        wrong += [send(b"ab") + receive(1)]
        cut = [write(0, word)[:size] for size in (1, 2, 4, 5, 8)] + [send(b"ab")[:-1]]
        requests = [self.bench.request(each, write(1, word)) for each in wrong]
        await self.ask(OPENING, *requests, *map(self.bench.request, cut), self.look())


class Longest(LinkTest):
    """A request and a reply may fill their buffers, and one byte more is refused."""

    slow = True

    async def stimulus(self) -> None:
        bench, room = self.bench, BUFFER - 1 - 4 - 2 * 2 - 256

        def sample(rest: int) -> bytes:
            return bench.request(send(bytes(256), last=False), send(bench.data(rest)))

        result = receive(256, last=False) + receive(room)
        await self.ask(OPENING, sample(room + 1) + sample(room))
        await self.ask(bench.request(result, read(0), send(b"abcde"), receive(5)))
        await self.ask(bench.request(read(0, 200)), self.look())


NC_LINK = kit.Toplevel(
    name="nc_link_harness",
    summary="nc_link, a core's bus and streams over a UART",
    folder=Path(__file__).parent,
    rtl_dir=RTL_DIR,
    sources=("system/nc_link.core", str(Path(__file__).with_name("nc_link_harness.sv"))),
    build=LinkBuild(),
    matrix=(kit.Configuration(LinkBuild(divisor=25, clock_khz=0xABCDEF), test="^Noise$"),),
    bench=LinkBench,
    tests=(Damage, Noise, Repeats, Busy, Failures, Longest),
    plan=PLAN,
)
