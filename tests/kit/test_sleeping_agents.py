"""The agents sleep while a beat waits, and must see all that they would see in every cycle."""

from dataclasses import replace

import cocotb
import pytest

from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.env import BenchTest, Port, expect, known
from planting import Copy

# Forces a signal for one cycle, long after the beat was first offered.
GLITCH = """
int waited = 0;
always @(negedge clk) begin
  waited <= {stream}valid && !{stream}ready ? waited + 1 : 0;
  if (waited == 40) force {stream}{signal} = {value};
  else release {stream}{signal};
end
"""


@pytest.mark.parametrize(
    ("name", "simulator", "stream", "signal", "value", "message"),
    [
        ("nc_unpair", "icarus", "out_", "valid", "0", "out_valid fell"),
        ("nc_unpair", "icarus", "out_", "tag", "'x", "X or Z on out_tag"),
        ("nc_unpair", "verilator", "out_", "tag", "'1", "while it waited"),
        ("nc_bnn", "icarus", "m_axis_t", "last", "1", "while it waited"),
    ],
)
def test_a_fault_of_one_cycle_in_a_long_wait(
    copy: Copy, name: str, simulator: str, stream: str, signal: str, value: str, message: str
) -> None:
    copy.append(f"{name}.sv", GLITCH.format(stream=stream, signal=signal, value=value))
    assert message in "".join(copy.simulate(name, simulator=simulator, test="^Blocked").failures)


def test_the_monitors_count_every_cycle_of_waiting(copy: Copy) -> None:
    class CountsWaits(BenchTest):
        async def stimulus(self) -> None:
            env, waits = self.env, [0, 0]

            async def count(index: int, port: Port) -> None:
                while True:
                    await port.clock.rising_edge
                    waits[index] += known(port.valid) and not known(port.ready)

            cocotb.start_soon(count(0, env.source.port))
            cocotb.start_soon(count(1, env.sink.port))
            await env.load(None)
            env.stall(source=0.3, sink=0.8)
            await env.run(self.bench.random_frames(50))
            seen = [exchange for exchange, _ in env.scoreboard.checked]
            expect("streams that waited", min(waits) > 0, True)
            expect("waits at the input", sum(each.sample.waits for each in seen), waits[0])
            expect("waits at the output", sum(each.result.waits for each in seen), waits[1])

    toplevel = replace(TOPLEVELS["nc_unpair"], tests=(CountsWaits,))
    outcome = copy.simulate("nc_unpair", toplevel=toplevel, test="Stalls|CountsWaits")
    assert outcome.passed, outcome.failures
