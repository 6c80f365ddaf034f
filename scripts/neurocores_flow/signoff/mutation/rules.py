# SPDX-License-Identifier: Apache-2.0
"""What the reset, the streams and the bus allow at a design's inputs, and show of its outputs."""

from collections.abc import Mapping, Sequence

from neurocores_flow.signoff.mutation.aig import TRUE, Aig
from neurocores_tb.env import Toplevel
from neurocores_tb.shell import CoreToplevel
from neurocores_tb.shell.bus import CHANNELS

Ports = Mapping[str, Sequence[int]]  # the literals of each port, by its name


class Rules:
    def __init__(self, toplevel: Toplevel, aig: Aig) -> None:
        bus = CHANNELS.values() if isinstance(toplevel, CoreToplevel) else ()
        streams = (toplevel.bench.source, toplevel.bench.sink, *bus)
        self._streams = [each.ports for each in streams]  # valid, ready, and then the beat
        self._aig, self._clocking = aig, toplevel.clocking
        self._waits: dict[str, int] = {}  # a latch for each input stream, by its `valid`

    def legal_inputs(self, widths: Mapping[str, int]) -> dict[str, list[int]]:
        """Return inputs that do anything legal. `follow` must then be told the design's answer.

        The first cycle is a reset, and a beat that is on offer stays until it is taken or reset.
        """
        aig, reset = self._aig, self._clocking.reset
        ports = {name: [aig.input() for _ in range(width)] for name, width in widths.items()}
        aig.latches[begun := aig.latch()] = TRUE
        ports[reset] = [aig.either(begun ^ 1, ports[reset][0]) ^ self._clocking.reset_level ^ 1]
        for valid, _, *beat in (each for each in self._streams if each[0] in ports):
            self._waits[valid] = aig.latch()
            stays = aig.both(self._waits[valid], self._running(ports))
            ports[valid] = [aig.either(stays, ports[valid][0])]
            for name in beat:
                for index, free in enumerate(ports[name]):
                    before = aig.latch()
                    ports[name][index] = aig.latches[before] = aig.choose(stays, before, free)
        return ports

    def follow(self, ports: Ports) -> None:
        """Take the inputs and the outputs of the original design, to know which beats wait."""
        for valid, ready, *_ in (each for each in self._streams if each[0] in self._waits):
            waits = self._aig.both(ports[valid][0], ports[ready][0] ^ 1)
            self._aig.latches[self._waits[valid]] = self._aig.both(waits, self._running(ports))

    def shows(self, ports: Ports, differences: Mapping[str, int]) -> int:
        """Return whether an output differs from that in `ports` at a time when it has a meaning.

        None has in a reset, and a stream's other signals have none while its `valid` is low.
        """
        aig = self._aig
        when = {name: ports[valid][0] for valid, *others in self._streams for name in others}
        shown = (aig.both(when.get(name, TRUE), each) for name, each in differences.items())
        return aig.both(self._running(ports), aig.any(shown))

    def _running(self, ports: Ports) -> int:
        return ports[self._clocking.reset][0] ^ self._clocking.reset_level
