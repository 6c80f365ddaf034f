# SPDX-License-Identifier: Apache-2.0
"""Chooses the core for a graph, and runs that core's importer."""

from neurocores.errors import InputError
from neurocores.modelfile import load
from neurocores_flow.cores import core_modules
from neurocores_flow.importing.graph import opened
from neurocores_flow.importing.request import Imported, Request


def import_network(request: Request, lanes: int | None = None) -> Imported:
    importers = core_modules("importer")
    with opened(request.model) as model:
        core = max(importers, key=lambda core: importers[core].claim(model.graph))
    importer, build = importers[core], None
    if lanes is not None:
        importer.BUILD(lanes=lanes)
    if request.like:
        old = load(request.like)
        if not isinstance(build := old.build(), importer.BUILD):
            raise InputError(
                f"--like {request.like} is a model for another core ({type(old).__name__}), "
                f"and this graph is one for nc_{core}"
            )
        if lanes not in (None, old.lanes):
            raise InputError(
                f"--lanes is {lanes}, but the build of {request.like} has LANES={old.lanes}"
            )
    done: Imported = importer.import_network(request, build)
    if lanes is not None:
        done.estimator.lanes = lanes
    if build:
        try:
            done.estimator.use_build(build)
        except InputError as error:
            raise InputError(f"the network is too large for the build of --like: {error}") from None
    return done
