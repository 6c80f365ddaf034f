"""`BNNClassifier`, its gradients, and the folding of batch norms."""

import numpy as np
import pytest

from neurocores import BNNClassifier
from neurocores.bnn import BnnModel, reference, training
from neurocores.bnn.folding import folded
from neurocores.bnn.reference import FloatLayer
from neurocores.errors import InputError
from neurocores_tb.datasets import mnist, split


def test_the_defaults_score_96_percent_on_digits():
    data = split("digits")
    assert BNNClassifier().fit(data.X_train, data.y_train).score(data.X_test, data.y_test) >= 0.96


def test_a_short_training_of_two_convolutions_reads_most_mnist_images():
    data = mnist()
    bnn = BNNClassifier(image="28x28", filters=(8, 16), hidden=64, epochs=3, shift=1)
    assert bnn.fit(data.X_train, data.y_train).score(data.X_test, data.y_test) > 0.8
    assert [each.weights.shape for each in bnn.model_.layers] == [
        (8, 3, 3, 1),
        (16, 3, 3, 8),
        (64, 400),
        (10, 64),
    ]


def test_a_pooled_convolution_has_the_gradient_of_its_outputs():
    random = np.random.RandomState(0)
    layer = training._PooledConvolution((3, 3, 3, 2), random)
    inputs, nudge = random.normal(size=(2, 2, 7, 6, 2))
    weights = random.normal(size=(2, 2, 2, 3))
    nudged, loss = ((layer.forward(x) * weights).sum() for x in (inputs + 1e-6 * nudge, inputs))
    gradient = layer.backward(layer.update(weights, rate=0))
    assert (gradient * nudge).sum() == pytest.approx((nudged - loss) / 1e-6, rel=1e-4)


def test_folding_keeps_every_score_whatever_the_gains():
    random = np.random.default_rng(0)

    def layer(shape, reach, **options):
        gain = np.resize([1, -1, 0.37, -2.5, 0, 0, 3e-17, -3e-17], shape[0])
        offset = np.resize([reach, 0, -reach, 2.5 * reach, 0, -1, 1, 1], shape[0]).astype(float)
        return FloatLayer(random.choice([-1, 1], shape), gain, offset, **options)

    layers = [
        layer((8, 3, 3, 3), 20, padded=True, pooled=True),
        layer((12, 3, 3, 8), 2),
        layer((20, 2 * 1 * 12), 2),
        FloatLayer(random.choice([-1, 1], (3, 20)), np.ones(3), np.array([0, 3, -2])),
    ]
    model, inputs = BnnModel(folded(layers), (9, 7, 3)), random.integers(-9, 10, (300, 9, 7, 3))
    expected = reference.scores(layers, inputs)
    assert len(np.unique(expected, axis=0)) > 10
    assert model.scores(model.samples(inputs)).tolist() == expected.tolist()


def test_an_image_in_either_order_of_channels_gives_the_same_core():
    images = np.random.default_rng(0).integers(256, size=(40, 5, 6, 3))
    labels, planes = np.arange(40) % 2, np.moveaxis(images, -1, 1).reshape(40, -1)
    last = BNNClassifier(image="5x6x3", epochs=2).fit(images.reshape(40, -1), labels)
    first = BNNClassifier(image=(5, 6, 3), epochs=2, channels_first=True).fit(planes, labels)
    assert first.model_.image(first.build()) == last.model_.image(last.build())
    assert first.samples(planes)["features"].tolist() == (images.reshape(40, -1) - 128).tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"image": "4x4x2"}, "has 32 values, but there are 16 inputs"),
        ({"image": "4x4x1x1"}, "as in 32x32x3"),
        ({"image": "4x4", "filters": (4, 4)}, "4x4 pixels are too few"),
        ({"image": "4x4", "shift": 4}, "shift is 4"),
        ({"filters": 8}, "filters is for images"),
        ({"channels_first": "yes"}, "channels_first is 'yes'"),
        ({"hidden": (8, 0)}, r"hidden is \(8, 0\)"),
        ({"hidden": (1,) * 64}, "cannot hold this network: LAYERS"),
        ({"epochs": 0}, "epochs is 0"),
        ({"lanes": 65}, "lanes is 65"),
    ],
)
def test_a_wrong_setting_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        BNNClassifier(**options).fit(np.eye(16), np.arange(16) % 2)
