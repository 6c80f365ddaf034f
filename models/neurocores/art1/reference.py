# SPDX-License-Identifier: Apache-2.0
"""ART-1 as Carpenter and Grossberg state it: two sets of weights and a sequential search.

It computes in exact fractions, since floating point would break ties of the choice value at random.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

L = 2


@dataclass
class Node:
    bottom_up: list[Fraction]
    top_down: list[int]
    label: int | None = None

    def learn(self, pattern: Sequence[int]) -> None:
        """Apply the paper's equations 3 and 4, which on a node of all ones are 5 and 6."""
        self.top_down = [c * x for c, x in zip(self.top_down, pattern, strict=True)]
        self.bottom_up = [Fraction(L * c, L - 1 + sum(self.top_down)) for c in self.top_down]

    def choice(self, pattern: Sequence[int]) -> Fraction:
        return sum((w for w, x in zip(self.bottom_up, pattern, strict=True) if x), Fraction(0))

    def match(self, pattern: Sequence[int]) -> Fraction:
        shared = sum(c * x for c, x in zip(self.top_down, pattern, strict=True))
        return Fraction(shared, sum(pattern))


def uncommitted(bits: int) -> Node:
    """Return an unused node, which loses to any node that shares a one with the pattern."""
    return Node([Fraction(1, bits * (L - 1 + bits))] * bits, [1] * bits)


@dataclass
class ReferenceArt:
    """An ART-1 or ARTMAP network in exact fractions. The caller does any complement coding."""

    categories: int
    vigilance: Fraction
    nodes: list[Node] = field(default_factory=list)

    def present(
        self, pattern: Sequence[int], *, learn: bool, label: int | None = None
    ) -> int | None:
        """Return the node that resonates, if any. A label turns on ARTMAP's match tracking."""
        nodes = list(self.nodes)
        if learn and len(nodes) < self.categories:
            nodes.append(uncommitted(len(pattern)))
        choices = {at: node.choice(pattern) for at, node in enumerate(nodes)}
        active = {at: choice for at, choice in choices.items() if choice > 0}
        tracked = Fraction(-1)  # the match of the last node that had a wrong label
        while active:
            at = max(active, key=active.__getitem__)
            del active[at]
            node, match = nodes[at], nodes[at].match(pattern)
            if match < self.vigilance or match <= tracked:
                continue
            if label is not None and node.label not in (None, label):
                tracked = match
                continue
            if learn:
                node.learn(pattern)
                if at == len(self.nodes):
                    node.label = label
                    self.nodes.append(node)
            return at
        return None

    def predict(self, pattern: Sequence[int]) -> int | None:
        """Return ARTMAP's prediction: the node with the highest choice value."""
        choices = [node.choice(pattern) for node in self.nodes]
        return choices.index(max(choices)) if choices else None
