# SPDX-License-Identifier: Apache-2.0
"""ART-1 and ARTMAP: categories of binary patterns, learnt one pattern at a time."""

from neurocores.art1.build import Art1Build
from neurocores.art1.model import Art1Model
from neurocores.art1.search import NO_CATEGORY, Outcome, vigilance_code

__all__ = ["NO_CATEGORY", "Art1Build", "Art1Model", "Outcome", "vigilance_code"]
