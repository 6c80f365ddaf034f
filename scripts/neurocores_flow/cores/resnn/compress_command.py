# SPDX-License-Identifier: Apache-2.0
"""`neurocores compress`."""

from pathlib import Path
from typing import Annotated

import typer

import neurocores
from neurocores.resnn import MILLISECONDS, ResnnBuild, TimeBase, compress_network
from neurocores_flow.cli.console import err, out

_MUCH_LOST = 0.5  # of the values' spread


def compress_command(
    network: Annotated[
        Path,
        typer.Argument(metavar="NETWORK.npz", help="Arrays weights0, delays0, bias0, weights1 ..."),
    ],
    fr: Annotated[
        list[float],
        typer.Option(help="The reduction of all layers but the last. Repeat it for each layer."),
    ],
    image: Annotated[
        str | None, typer.Option(metavar="ROWSxCOLUMNS", help="The inputs are such an image.")
    ] = None,
    bits: Annotated[int, typer.Option(help="The bits of each coefficient.")] = 12,
    read_time: Annotated[
        float, typer.Option(help="When a layer's currents are read, ms.")
    ] = MILLISECONDS.read_time,
    tau: Annotated[float, typer.Option(help="The kernel's time constant, ms.")] = MILLISECONDS.tau,
    lanes: Annotated[int, typer.Option(help="The core's parallelism.")] = 16,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="MODEL.npz", help="Save it as a model, too."),
    ] = None,
) -> None:
    """Compress a trained spiking network for nc_resnn, and report the error and the bits."""
    from neurocores.modelfile import check_writable
    from neurocores_flow.data.arrays import read_arrays

    ResnnBuild(lanes=lanes)
    if output:
        check_writable(output)
    arrays = read_arrays(network)
    done = compress_network(
        arrays.weights,
        arrays.delays,
        arrays.biases,
        fr=fr[0] if len(fr) == 1 else fr,
        image=image,
        bits=bits,
        time_base=TimeBase(read_time, tau),
    )
    out.print(f"{'':<16}{'values':>9}{'K':>6}{'RMS error':>12}{'largest':>12}{'their spread':>14}")
    for each in done.losses:
        out.print(
            f"{f'layer {each.layer} {each.part}':<16}{each.values:>9,}{each.kept:>6}"
            f"{each.rms_error:>12.4g}{each.largest_error:>12.4g}{each.spread:>14.4g}"
        )
    out.print(f"stored bits  {done.stored_bits:,}, the whole memory image")
    out.print(f"dense bits   {done.dense_bits:,}, the same values at {bits} bits each")
    if any(each.rms_error > _MUCH_LOST * each.spread > 0 for each in done.losses):
        err.print(
            "warning: an error is over half the values' spread, so the network may not survive; "
            "lower --fr, or use `neurocores train resnn`",
            style="yellow",
        )
    if output:
        neurocores.save(neurocores.ReSNNClassifier.of_network(done.network, lanes=lanes), output)
        out.print(f"saved        {output}; its features are spike times in ms, -1 for none")
