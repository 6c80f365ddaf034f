# SPDX-License-Identifier: Apache-2.0
"""The bus agent and the common tests that every core inherits, built on the kit."""

from neurocores_tb.shell.base_test import CoreTest
from neurocores_tb.shell.bench import Answer, CoreBench
from neurocores_tb.shell.learning import LearningLeftOut, LearningTest
from neurocores_tb.shell.toplevel import CoreToplevel

__all__ = ["Answer", "CoreBench", "CoreTest", "CoreToplevel", "LearningLeftOut", "LearningTest"]
