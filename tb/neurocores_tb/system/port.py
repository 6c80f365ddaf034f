# SPDX-License-Identifier: Apache-2.0
"""The tests of `nc_port`, which run in nc_port_harness.sv."""

from pathlib import Path

from neurocores.rtl import RTL_DIR
from neurocores_tb import env as kit
from neurocores_tb.system.port_bench import (
    ACCESS,
    BUSY,
    DATA,
    DROPPED,
    HEAD,
    RESULT,
    SIZES,
    START,
    STATUS,
    PortBench,
    PortBuild,
    read,
    write,
)
from neurocores_tb.system.stand_in import CORE_LATENCY, StandInEnv

_ADDRESS_BITS = 22
_SETTLE = (write(START, 0), read(STATUS, until_clear=BUSY))


class PortTest(kit.BenchTest):
    bench: PortBench


class Lengths(PortTest):
    """A sample of each length reaches the core in the fewest beats that hold it."""

    async def stimulus(self) -> None:
        bench, longest = self.bench, self.bench.build.sample_bytes
        lengths = sorted({*range(1, min(longest, 9) + 1), *range(max(longest - 8, 1), longest + 1)})
        await self.env.run([(*bench.writes(each), *bench.reads()) for each in lengths])
        await self.env.run([tuple(map(read, SIZES))])


class Abandoned(PortTest):
    """A start in any cycle of a sample drops it, and the core never gets a good frame of a part."""

    async def stimulus(self) -> None:
        bench, longest = self.bench, self.bench.build.sample_bytes
        for words in range(-(-longest // 4)):
            await self.env.run([tuple(bench.writes(longest)[: words + 1])])
            await self.env.wait(12)
            await self.env.run([(read(HEAD), read(STATUS), *_SETTLE)])
        for latency in (CORE_LATENCY, CORE_LATENCY + 1):  # as an access takes two cycles
            bench.core_latency = latency
            for pause in range(10):
                idle = [read(START)] * pause
                await self.env.run([(*bench.writes(1), *idle, *bench.writes(), *bench.reads())])


class HeldCore(PortTest):
    """Every access is answered while the core takes nothing, and the last sample then runs."""

    async def stimulus(self) -> None:
        bench, longest = self.bench, self.bench.build.sample_bytes
        for samples in (1, 2, 3):
            bench.core_blocked = True
            looks = (read(HEAD), read(STATUS), read(RESULT), write(DATA, 1))
            await self.env.run([(*bench.writes(longest), *looks) for _ in range(samples)])
            bench.core_blocked = False
            await self.env.run([tuple(bench.reads())])


class Misuse(PortTest):
    """A wrong access gets SLVERR and harms no sample, and a length too long leaves no result."""

    async def stimulus(self) -> None:
        bench, build = self.bench, self.bench.build
        wrong = [read(START), read(DATA), write(HEAD, 1), write(STATUS, 1), write(RESULT, 1)]
        wrong += [read(RESULT + build.result_words), read(RESULT - 1)]
        for bit in (1 << at for at in range(2, _ADDRESS_BITS)):
            wrong += [write(START | bit, 1), write(DATA | bit, 1)]
            if bit != RESULT:
                wrong += [read(HEAD | bit), read(STATUS | bit), read(RESULT | bit)]
        *most, last = bench.writes(build.sample_bytes)
        empty = (read(HEAD), read(STATUS), read(RESULT), write(DATA, 1))
        await self.env.run([(*empty, *most, *wrong, last, write(DATA, 1), *bench.reads())])
        await self.env.run([(*wrong, write(DATA, 1), *bench.reads())])
        for length in (build.sample_bytes + 1, 1 << 31 | 1, (1 << 32) - 1):
            await self.env.run([(*bench.writes(), *bench.reads(), write(START, length), *empty)])


NC_PORT = kit.Toplevel(
    name="nc_port_harness",
    summary="nc_port, the memory-mapped port for samples and results",
    folder=Path(__file__).parent,
    rtl_dir=RTL_DIR,
    sources=("system/nc_port.core", str(Path(__file__).with_name("nc_port_harness.sv"))),
    build=PortBuild(),
    small=PortBuild(data_w=16, sample_bytes=10, result_bytes=10),
    matrix=(
        kit.Configuration(PortBuild(data_w=24, sample_bytes=14, result_bytes=10)),
        kit.Configuration(PortBuild(data_w=80, sample_bytes=7, result_bytes=3)),
    ),
    bench=PortBench,
    env=StandInEnv,
    tests=(Lengths, Abandoned, HeldCore, Misuse),
    plan=(ACCESS, DROPPED),
)
