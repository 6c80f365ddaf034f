# SPDX-License-Identifier: Apache-2.0
"""The speed of a core's network on the processor: in floating point, and as the integer model."""

from copy import deepcopy

import numpy as np

from neurocores.errors import CheckError
from neurocores.fixed import Reals
from neurocores_flow.bench.clock import calls_per_second, processor
from neurocores_flow.bench.designs import Row
from neurocores_flow.bench.figures import ModelRates, Rates
from neurocores_flow.bench.workload import SEED, Workload, float32
from neurocores_flow.jobs.store import Entry

USUAL_ROWS = 1000
MIN_AGREEMENT = 0.97

_TOLERANCE = 1e-3  # of a regressor's prediction


def float_entry(row: Row) -> Entry[Rates]:
    return Entry(f"{row.core} floats", Rates, processor())


def model_entry(row: Row) -> Entry[ModelRates]:
    return Entry(f"{row.core} model", ModelRates, processor())


def time_floats(network: Workload) -> Rates:
    estimator, predict = network.estimator, network.in_floats
    rows = network.rows[network.first(USUAL_ROWS)]
    features = float32(estimator.scaling_.codes(rows))
    same = np.isclose(predict(features), estimator.predict(rows), rtol=0, atol=_TOLERANCE)
    if (agreement := float(same.mean())) < MIN_AGREEMENT:
        raise CheckError(f"only {agreement:.1%} of its predictions are the integer model's")
    alone = calls_per_second(predict, list(features[:, None]))
    return Rates(alone, len(rows) * calls_per_second(predict, [features]), agreement)


def time_model(row: Row) -> ModelRates:
    network = row.network()
    answer = network.estimator.model_.answer
    samples = network.estimator.samples(_distinct(network, 10 * USUAL_ROWS))
    usual, tenfold = (
        len(part) * calls_per_second(answer, [part]) for part in (samples[:USUAL_ROWS], samples)
    )
    learning = None
    if network.learns:
        batch = network.batch(1, USUAL_ROWS, learning=True)
        rate = calls_per_second(lambda model: deepcopy(model).answer(batch.samples), [batch.model])
        learning = USUAL_ROWS * rate
    alone = calls_per_second(answer, list(samples[:USUAL_ROWS, None]))
    return ModelRates(alone, usual, tenfold, learning)


def _distinct(network: Workload, count: int) -> Reals:
    """Return rows with a little noise, since a model may compute repeated values only once."""
    rows = network.rows[network.first(count)]
    return rows * np.random.default_rng(SEED).uniform(0.9, 1, rows.shape)
