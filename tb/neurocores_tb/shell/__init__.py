"""What every core inherits for its shell, built on the kit: the bus agent, and the common tests."""

from neurocores_tb.shell.base_test import CoreTest
from neurocores_tb.shell.bench import Answer, CoreBench
from neurocores_tb.shell.toplevel import CoreToplevel

__all__ = ["Answer", "CoreBench", "CoreTest", "CoreToplevel"]
