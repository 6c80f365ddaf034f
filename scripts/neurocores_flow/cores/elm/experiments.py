# SPDX-License-Identifier: Apache-2.0
"""The ELM paper's Tables 1 and 2: five surfaces, and how often a fit is worse than the mean."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import r2_score

from neurocores.elm import recipes, reference
from neurocores.elm.estimator import ELMRegressor
from neurocores.elm.ridge import Ridge
from neurocores.elm.surfaces import SIDE, SURFACES, Surface, grid
from neurocores.fixed import Ints, Reals
from neurocores_flow.reports.findings import Findings, Plot, Table, new_figure
from neurocores_flow.reproduce.context import SEED, ExperimentContext

_MACHINES: dict[str, Callable[..., ELMRegressor]] = {
    "paper's recipe": ELMRegressor.paper,
    "data-aware, step": partial(ELMRegressor, activation="step"),
    "data-aware, ReLU": partial(ELMRegressor, activation="relu"),
}
_TABLE_2 = (0.58, 0.20, 0.40)  # the paper's % of runs with a negative R², for each of its bands
_TABLE_2_SURFACE = SURFACES["sine-cosine"]
_MESH = 43  # lines each way in a drawn surface


def surfaces(
    context: ExperimentContext, seeds: int = 5, shapes: Mapping[str, Surface] = SURFACES
) -> Findings:
    points, rows, drawn = grid(), [], {}
    for name, surface in shapes.items():
        heights, means = surface.heights(points), []
        drawn[name] = {"target": heights}
        for machine, make in _MACHINES.items():
            context.notify(f"{name}, {machine}")
            elms = (make(neurons=surface.neurons, random_state=seed) for seed in range(seeds))
            fits = [elm.fit(points, heights).predict(points) for elm in elms]
            means.append(np.mean([r2_score(heights, fit) for fit in fits]))
            drawn[name][machine] = fits[0]
        scores = (f"{each:.4f}" for each in (surface.published, *means))
        rows.append((name, str(surface.neurons), *scores))
    title = f"Table 1: mean R²; ours is of {seeds} hidden layers"
    yield Table("elm_1", title, ("surface", "neurons", "paper", *_MACHINES), rows)
    yield Plot(
        "elm_surfaces",
        "The surfaces, and below them the integer model's outputs with their R²",
        _draw(drawn),
    )


def bias_bands(context: ExperimentContext, runs: int = 500) -> Findings:
    points, random, rows = grid(), np.random.RandomState(SEED), []
    heights, neurons = _TABLE_2_SURFACE.heights(points), _TABLE_2_SURFACE.neurons
    for at, (bands, published) in enumerate(zip(recipes.TABLE_2_BANDS, _TABLE_2, strict=True), 1):
        context.notify(f"biases {at}")
        layers = (recipes.paper(2, neurons, random, bands) for _ in range(runs))
        live, scores = np.array([_fit(points, heights, *layer) for layer in layers]).T
        negative = (f"{published:.2f}%", f"{(scores < 0).mean():.2%}")
        spread = (f"{scores.min():.3f}", f"{scores.mean():.3f}", f"{live.mean():.0f}")
        rows.append((str(at), *negative, *spread))
    yield Table(
        "elm_2",
        f"Table 2: runs with a negative R², on {neurons} neurons; ours are {runs} of each",
        ("biases", "paper", "ours", "least R²", "mean R²", "neurons that ever fire"),
        rows,
    )


def _fit(points: Reals, heights: Reals, weights: Ints, biases: Ints) -> tuple[int, float]:
    """Return the neurons that ever fire, and R² by least squares on those alone, for speed."""
    live = weights @ points.max(axis=0) + biases > 0  # the paper's weights are all positive
    hidden = reference.hidden(
        points, weights[live].astype(float), biases[live].astype(float), relu=False
    )
    problem = Ridge(lambda: iter([(hidden, heights[:, None])]))
    output_weights = problem.weights(0)
    fit = hidden @ output_weights + (problem.target_mean - problem.mean @ output_weights)
    return int(live.sum()), r2_score(heights, fit)


def _draw(drawn: dict[str, dict[str, Reals]]) -> Figure:
    figure, (x, y) = new_figure(10, 7.2), grid().T.reshape(2, SIDE, SIDE)
    columns = figure.subplots(
        1 + len(_MACHINES), len(drawn), squeeze=False, subplot_kw={"projection": "3d"}
    ).T
    for column, (name, fits) in zip(columns, drawn.items(), strict=True):
        target = fits["target"]
        low, high = target.min(), target.max()
        for axes, (machine, fit) in zip(column, fits.items(), strict=True):
            mesh = {"rcount": _MESH, "ccount": _MESH, "antialiased": False, "linewidth": 0}
            axes.plot_surface(
                x, y, fit.reshape(x.shape), cmap="viridis", vmin=low, vmax=high, **mesh
            )
            axes.set(zlim=(low, high))
            axes.set_axis_off()
            axes.set_box_aspect(None, zoom=1.2)
            if fit is target:
                axes.set_title(name)
            else:
                axes.set_title(f"{machine}: {r2_score(target, fit):.3f}", size=9)
    return figure


EXPERIMENTS = (surfaces, bias_bands)
