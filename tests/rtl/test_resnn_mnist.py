"""The trained MNIST network. `make bench` runs all of its 1,000 test images through the RTL."""

from neurocores import ReSNNClassifier
from neurocores_flow.reproduce.context import ExperimentContext
from neurocores_tb.datasets import mnist


def test_it_scores_94_percent_in_24_kbit_and_the_rtl_agrees():
    data = mnist()
    model = ReSNNClassifier(fr=16, image="28x28").fit(data.X_train, data.y_train)
    assert model.score(data.X_test, data.y_test) >= 0.94
    assert model.model_.stored_bits(model.build()) <= 24_000
    verdict = ExperimentContext().stream(model, model.build(), data.X_test[:40])
    assert (verdict.samples, verdict.mismatches) == (40, [])
    assert verdict.cycles_per_sample <= 5000
