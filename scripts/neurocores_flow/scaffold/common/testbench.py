"""The testbench of `frame_sum`. It also inherits the tests of rate, stalls and reset."""

from pathlib import Path

from coverage_plan import LENGTH, SUM, Summed
from model import SumBuild, running_sums

from neurocores_tb import env as kit


class SumBench(kit.Bench[SumBuild, None]):
    source = kit.Stream("s_axis_t", ("data",), signed=("data",))
    sink = kit.Stream("m_axis_t", ("data",), signed=("data",), last=None)
    latency = 0  # cycles of a whole run, beyond those that `predict` allows each frame

    def random_frames(self, count: int) -> list[kit.Frame]:
        lengths = self.rng.integers(1, 8, count)
        return [kit.as_frame(kit.any_codes(self.rng, self.build.value, n)) for n in lengths]

    def predict(self, frame: kit.Frame) -> kit.Prediction:
        values = [value for (value,) in frame]
        seen = Summed(values, running_sums(values, self.build.value)[-1])
        return kit.Prediction(kit.as_frame(seen.total), len(frame), [(LENGTH, seen), (SUM, seen)])

    def stages(self, frame: kit.Frame) -> kit.Stages:
        return {"sum": running_sums([value for (value,) in frame], self.build.value)}


class Extremes(kit.BenchTest):
    """The sum saturates at both ends, and leaves them again."""

    async def stimulus(self) -> None:
        for end in (self.bench.build.value.min, self.bench.build.value.max):
            await self.env.run([kit.as_frame([end, end]), kit.as_frame([end, end, ~end])])


TOPLEVEL = kit.Toplevel(
    name="frame_sum",
    folder=Path(__file__).parent,
    sources=["frame_sum.*"],  # in rtl/, in the order of compilation
    clock="aclk",
    reset="aresetn",
    reset_active_low=True,
    build=SumBuild(),
    bench=SumBench,
    tests=[Extremes],
    plan=[LENGTH, SUM],
    probes=[kit.Probe("sum", "saturated", valid="s_axis_tvalid & s_axis_tready", signed=True)],
)
