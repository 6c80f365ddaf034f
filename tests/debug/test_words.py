"""A wrong word of the bus is named by its register, or by its place in a memory."""

import pytest

from neurocores_tb.catalogue import CORES
from neurocores_tb.shell.words import wrong_word


@pytest.mark.parametrize(
    ("core", "address", "words", "name", "values"),
    [
        (
            "mlp",
            0xA0200C,
            (0xF000, 1),
            "memory weights1, layer 1, neuron 2, column 3",
            "-1, got 0.000244140625",
        ),
        (
            "mlp",
            0x800000,
            (1, 0x10001),
            "memory weights0, layer 0, neuron 0, column 0",
            "0x1, got 0x10001",
        ),
        ("mlp", 0x104, (0x501, 0x401), "register learning, rate", "0x501, got 0x401"),
        ("lvq", 0x401008, (0xFFFE, 2), "memory prototypes, prototype 1, dimension 2", "-2, got 2"),
        ("lvq", 0x1004, (0xFFFE, 2), "memory labels, prototype 1", "0xfffe, got 0x2"),
        ("elm", 0x1004, (0xFFFFFFFF, 0), "memory intercepts, output 1", "-1, got 0"),
        ("art1", 0x40100, (1, 0), "memory template, category 1, word 0", "0x1, got 0x0"),
        ("resnn", 0x10004, (0x2000, 0), "memory bias, neuron 1", "0.5, got 0"),
    ],
)
def test_a_wrong_word_is_named_and_its_values_are_real(core, address, words, name, values):
    model, build = CORES[core].bench.model, CORES[core].build
    message = wrong_word(model.registers(), model.memories(build), address, *words)
    assert message == f"{name} (the word at {address:#x}): expected {values}"
