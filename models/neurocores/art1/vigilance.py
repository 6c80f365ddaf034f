# SPDX-License-Identifier: Apache-2.0
"""Chooses ART-1's vigilance from the data: for clusters, or for a rate of false alarms."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import leaves_list, ward
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances_argmin, silhouette_score

from neurocores.art1.model import Art1Model
from neurocores.art1.search import Outcome, count_ones, packed, vigilance_code
from neurocores.core import Records
from neurocores.fixed import Ints

# From loose to tight. Each allows a template 7% less mismatch than the one before.
_CANDIDATES = (*(1 - 0.93 ** np.arange(1, 74)).round(4).tolist(), 1.0)
_FALLBACK = 0.5  # for rows that no vigilance divides into clusters
_TRIAL_ROWS = 1000
_MAX_CLUSTERS = 64  # the search ends at more than this
_PATIENCE = 4  # or at this many times the best number so far, if that is a clear best
_CLEAR = 0.5  # a silhouette
_RETRIES = 5  # passes over a table that is larger than the sample
_ROWS_AT_A_TIME = 256


@dataclass(frozen=True)
class _Trial:
    vigilance: float
    clusters: int
    silhouette: float


def _trial_rows(count: int) -> Ints:
    """Return the sorted indices of a fixed random sample of the rows."""
    return np.sort(np.random.RandomState(0).permutation(count)[:_TRIAL_ROWS])


def neighbours_together(codes: Ints) -> Ints:
    """Return an order of the rows in which each cluster comes whole, before the next begins.

    A young category accepts almost any row, so in a mixed order it straddles two clusters at every
    vigilance that would let one cluster fill a category. This order is that of Ward's dendrogram
    of a sample, with each row placed at its nearest in the sample.
    """
    points = codes.astype(np.float64)
    sample = points[_trial_rows(len(points))]
    if len(sample) < 2:
        return np.arange(len(points))
    nearest = pairwise_distances_argmin(points, sample[leaves_list(ward(pdist(sample)))])
    return np.asarray(nearest.argsort(kind="stable"))


def for_clusters(blank: Art1Model, samples: Records, codes: Ints) -> float:
    """Return the vigilance at which a pass over these rows gives the best silhouette."""
    rows = _trial_rows(len(samples))
    distances = squareform(pdist(codes[rows], "cityblock"))  # between thermometers, Hamming's

    def trial(vigilance: float, learnt: Records) -> _Trial:
        model = replace(blank, vigilance=vigilance_code(vigilance), learning=True)
        model.answer(learnt)
        model.learning = False
        labels, score = model.answer(samples[rows])["category"], -np.inf
        if 1 < len(np.unique(labels)) < len(rows):
            score = silhouette_score(distances, labels, metric="precomputed")
        return _Trial(vigilance, model.committed, score)

    patterns = blank.coded(samples[rows])
    one_cluster = patterns.all(axis=0).sum() / max(patterns.sum(axis=1).max(), 1)  # up to here
    best, equals = _Trial(_FALLBACK, 0, -np.inf), [_FALLBACK]
    for vigilance in (each for each in _CANDIDATES if each > one_cluster):
        found = trial(vigilance, samples[rows])
        limit = _PATIENCE * best.clusters if best.silhouette > _CLEAR else _MAX_CLUSTERS
        if found.clusters > min(limit, _MAX_CLUSTERS, len(rows) - 1):
            break
        if found.silhouette > best.silhouette:
            best, equals = found, [vigilance]
        elif best.clusters and found.silhouette == best.silhouette:
            equals.append(vigilance)
    if len(samples) == len(rows) or not best.clusters:
        return equals[len(equals) // 2]
    # All the rows wear a template further than the sample did, so they may need a lower vigilance.
    trials = []
    for vigilance in [each for each in reversed(_CANDIDATES) if each <= best.vigilance][:_RETRIES]:
        trials.append(trial(vigilance, samples))
        if trials[-1].clusters <= best.clusters:
            break
    return max(reversed(trials), key=lambda each: each.silhouette).vigilance


def tightest(blank: Art1Model, samples: Records) -> float:
    """Return a vigilance, as high as bisection finds, at which a pass has categories enough."""

    def fits(vigilance: float) -> bool:
        model = replace(blank, vigilance=vigilance_code(vigilance), learning=True)
        return not any(
            (model.answer(part)["outcome"] == Outcome.FULL).any() for part in _parts(samples)
        )

    low, high = 0, len(_CANDIDATES)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(_CANDIDATES[middle]) else (low, middle)
    return _CANDIDATES[low]


def for_false_alarms(model: Art1Model, samples: Records, share: float) -> float:
    """Return the highest vigilance that rejects at most this share of normal rows, on average.

    The model must not have learnt the samples. A new row is as likely to take any rank among them,
    so it matches worse than the k-th worst of n with a probability of at most k / (n + 1).
    """
    templates, matches = packed(model.templates), []
    for part in _parts(samples):
        patterns = packed(model.coded(part))
        overlaps = count_ones(patterns[:, None] & templates).max(axis=1, initial=0)
        matches.append(overlaps / np.maximum(count_ones(patterns), 1))
    rank = max(int(share * (len(samples) + 1)), 1)
    return float(np.sort(np.concatenate(matches))[rank - 1])


def _parts(samples: Records) -> list[Records]:
    return np.split(samples, range(_ROWS_AT_A_TIME, len(samples), _ROWS_AT_A_TIME))
