# SPDX-License-Identifier: Apache-2.0
"""The option `-o LEARNT.npz` of the commands that bring a model back from a core."""

from pathlib import Path

from neurocores.errors import InputError


def check_learnt_path(output: Path, model: Path) -> None:
    """Refuse, before any work, a file to which the learnt model cannot or must not be saved."""
    from neurocores.modelfile import check_writable

    check_writable(output)
    if output.exists() and model.exists() and output.samefile(model):
        raise InputError(f"-o {output} would overwrite the model that the core starts from")
    if output.suffix.lower() in (".csv", ".tsv", ".txt"):
        raise InputError(f"{output} is named like a table; give -o a name that ends in .npz")
