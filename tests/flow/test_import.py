import shlex
import subprocess
import sys
import zipfile
from functools import cache

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization
from skl2onnx import to_onnx
from sklearn import neural_network
from sklearn.compose import ColumnTransformer
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from neurocores import LVQClassifier, MLPClassifier, MLPRegressor, load, save
from neurocores.errors import InputError
from neurocores.mlp.dense import Dense, outputs
from neurocores.mlp.quantise import quantise
from neurocores_flow import cli
from neurocores_flow.cores.mlp.onnx_import.convert import convert
from neurocores_flow.cores.mlp.onnx_import.graph import read_network
from neurocores_flow.data import rows_for
from neurocores_flow.importing.comparison import Comparison

pytestmark = [
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning"),
    pytest.mark.filterwarnings("ignore:X does not have valid feature names"),
]

IRIS, SPECIES = load_iris(return_X_y=True)
OPERATORS = {"relu": "Relu", "tanh": "Tanh", "logistic": "Sigmoid"}
X = object()  # in a step, the tensor before it


def step(operator, *inputs, **attributes):
    """A node. Its inputs are X, a tensor's name or constants; X comes first unless it is placed."""
    placed = any(each is X or isinstance(each, str) for each in inputs)
    return operator, inputs if placed else (X, *inputs), attributes


def chain(*steps, shape=(None, 4), opset=17, also=(), kind=TensorProto.FLOAT):
    """Step i makes the tensor "t{i + 1}" from the input "t0"."""
    nodes, constants = [], []
    for at, (operator, inputs, attributes) in enumerate(steps):
        names = []
        for each in inputs:
            if each is X or isinstance(each, str):
                names.append(f"t{at}" if each is X else each)
                continue
            array = np.asarray(each)
            array = array.astype(np.float32) if array.dtype == float else array
            constants.append(numpy_helper.from_array(array, f"c{len(constants)}"))
            names.append(constants[-1].name)
        nodes.append(helper.make_node(operator, names, [f"t{at + 1}"], **attributes))
    ends = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])
        for name in (f"t{len(steps)}", *also)
    ]
    start = helper.make_tensor_value_info("t0", kind, shape)
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("ai.onnx.ml", 1)]
    graph = helper.make_graph(nodes, "net", [start], ends, constants)
    return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def gemm(inputs=4, neurons=3):
    return step("Gemm", noise(neurons, inputs), noise(neurons), transB=1)


def quant(scale, bits, value=X, zero=0.0, **given):
    given = {"signed": 1, "narrow": 0, "domain": "qonnx.custom_op.general", **given}
    return "Quant", (value, scale, zero, float(bits)), given


ROWS = noise(300, 4)
HIDDEN = (gemm(4, 8), step("Relu"), gemm(8, 3))


def runtime(model, rows):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    (start,) = session.get_inputs()
    feed = rows.astype(np.float32).reshape(-1, *start.shape[1:])
    return session.run(None, {start.name: feed})[0]


def classifier(hidden, activation="relu", epochs=60):
    return neural_network.MLPClassifier(
        hidden, activation, learning_rate_init=0.02, max_iter=epochs, random_state=0
    )


def from_pytorch(net, *, first=(), last=(), **options):
    steps = []
    for weights, bias in zip(net.coefs_, net.intercepts_, strict=True):
        steps += [step("Gemm", weights.T, bias, transB=1), step(OPERATORS[net.activation])]
    return chain(*first, *steps[:-1], *last, **{"shape": (None, net.n_features_in_), **options})


def from_keras(net, *, first=(), **options):
    steps = []
    for weights, bias in zip(net.coefs_, net.intercepts_, strict=True):
        steps += [step("MatMul", weights), step("Add", bias), step(OPERATORS[net.activation])]
    return chain(*first, *steps[:-1], step("Softmax"), **options)


def from_sklearn(estimator, rows, target, **options):
    return to_onnx(estimator.fit(rows, target), rows[:1].astype(np.float32), **options)


def split(loader):
    rows, target = loader(return_X_y=True)
    return train_test_split(rows, target, test_size=0.3, stratify=target, random_state=0)


@cache
def digits_pipeline(activation):
    rows, _, target, _ = split(load_digits)
    return make_pipeline(StandardScaler(), classifier((32, 16), activation, 25)).fit(rows, target)


@cache
def iris_net():
    return classifier((8,), epochs=150).fit(IRIS, SPECIES)


@pytest.fixture
def files(tmp_path):
    def write(model, rows=IRIS, target=None):
        onnx.save(model, tmp_path / "net.onnx")
        table = pd.DataFrame(rows).add_prefix("x")
        table = table if target is None else table.assign(kind=target)
        table.to_csv(tmp_path / "rows.csv", index=False)
        return tmp_path / "net.onnx", tmp_path / "rows.csv"

    return write


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Imports what `files` wrote, in this process. Gives the exit status and both streams."""

    def run(*words):
        monkeypatch.chdir(tmp_path)
        start = shlex.split("neurocores import net.onnx --calibrate rows.csv -o net.npz")
        monkeypatch.setattr(sys, "argv", [*start, *words])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run


# Accuracy, on rows that neither training nor calibration saw


@pytest.mark.parametrize("activation", OPERATORS)
@pytest.mark.parametrize("exporter", ["pytorch", "keras", "skl2onnx"])
def test_digits_stay_within_a_point_of_onnxruntime(files, exporter, activation):
    rows, unseen, target, truth = split(load_digits)
    scaler, net = pipeline = digits_pipeline(activation)
    scale = [step("Sub", scaler.mean_), step("Div", scaler.scale_)]
    if exporter == "pytorch":
        first, last = [step("Flatten"), *scale], [step("LogSoftmax", axis=1)]
        model = from_pytorch(net, first=first, last=last, shape=(None, 1, 8, 8))
    elif exporter == "keras":
        model = from_keras(net, first=[step("Reshape", [-1, 64]), *scale], shape=(None, 8, 8))
    else:
        model = to_onnx(pipeline, rows[:1].astype(np.float32))
    wanted = runtime(model, unseen)
    wanted = wanted if wanted.ndim == 1 else wanted.argmax(axis=1)
    got = convert(*files(model, rows, target)).estimator.predict(unseen)
    assert (wanted == truth).mean() > 0.93
    assert (got == truth).mean() >= (wanted == truth).mean() - 0.01
    assert (got == wanted).mean() >= 0.99


@pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler])
@pytest.mark.parametrize("zipmap", [True, False])
def test_a_binary_classifier_keeps_its_text_labels(files, scaler, zipmap):
    rows, unseen, target, _ = split(load_breast_cancer)
    pipeline = make_pipeline(scaler(), classifier((8,), "tanh", 20))
    names = np.array(["maligne", "bénigne"])
    model = from_sklearn(pipeline, rows, names[target], options={"zipmap": zipmap})
    done = convert(*files(model, rows))
    assert done.classes.source == "from the graph"
    assert (done.estimator.predict(unseen) == runtime(model, unseen)).mean() >= 0.99


@pytest.mark.parametrize("size", [1e-6, 1.0, 1e6])
@pytest.mark.parametrize("activation", ["relu", "linear"])
def test_weights_and_features_of_any_size_are_rescaled(size, activation):
    units = np.array([1e-4, 1, 1e5, 3])
    spread = size * np.geomspace(1e-3, 1e3, 12)
    first = Dense(noise(12, 4), noise(12), activation).fed(1 / units, np.full(4, -1000.0))
    last = Dense(noise(3, 12) / spread, noise(3) + 500)
    layers, rows = [first.scaled(spread), last], (noise(1000, 4) + 1000) * units
    estimator = quantise(layers, rows[:300], np.arange(3))
    wanted = outputs(layers, rows[300:]).argmax(axis=1)
    assert np.bincount(wanted).max() < 600
    assert (estimator.predict(rows[300:]) == wanted).mean() >= 0.99


def test_a_feature_may_go_twice_as_far_as_in_the_calibration_rows():
    layers = [Dense(np.array([[0.0], [1.0]]), np.array([0, -1.8]))]
    estimator = quantise(layers, np.linspace(-1, 1, 9)[:, None], np.arange(2))
    assert estimator.predict([[1.7], [1.9]]).tolist() == [0, 1]


def test_a_feature_that_is_constant_in_the_calibration_rows_still_counts():
    layers, rows = [Dense(noise(8, 4), noise(8), "relu"), Dense(noise(3, 8), noise(3))], ROWS.copy()
    rows[:, 1] = 0
    wanted = outputs(layers, ROWS).argmax(axis=1)
    assert (outputs(layers, rows).argmax(axis=1) == wanted).mean() < 0.97
    assert (quantise(layers, rows, np.arange(3)).predict(ROWS) == wanted).mean() >= 0.99


def test_a_few_calibration_rows_get_more_room(files):
    rows, unseen, _, _ = split(load_digits)
    pipeline = digits_pipeline("relu")
    model = to_onnx(pipeline, rows[:1].astype(np.float32))
    got = convert(*files(model, rows[:3])).estimator.predict(unseen)
    assert (got == pipeline.predict(unseen)).mean() >= 0.97


@pytest.mark.parametrize("far", [65535, -1e30])
def test_a_far_value_is_named_and_saturates(files, far):
    model, rows = chain(*HIDDEN, step("Softmax")), ROWS.copy()
    rows[7, 2] = far
    done = convert(*files(model, rows))
    assert (done.estimator.predict(rows) == runtime(model, rows).argmax(axis=1)).mean() >= 0.99
    assert f"line 9, 'x2': {far:g} is far from the other rows, and saturates" in done.notes


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_learning_on_the_chip_keeps_an_imported_networks_accuracy(files, activation):
    rows, unseen, target, truth = split(load_digits)
    model = to_onnx(digits_pipeline(activation), rows[:1].astype(np.float32))
    estimator = convert(*files(model, rows, target)).estimator
    before = estimator.score(unseen, truth)
    assert estimator.partial_fit(rows, target).score(unseen, truth) >= before - 0.03


def test_a_wide_network_gets_more_bits_than_a_small_one():
    def widths(inputs):
        layers = [Dense(noise(20, inputs), noise(20), "relu"), Dense(noise(3, 20), noise(3))]
        return quantise(layers, noise(200, inputs), np.arange(3)).weight_w

    assert widths(2) < widths(1000) < 20


# Reading the graph

NORMALISE = (noise(3), noise(1, 3)[0], noise(3, 1)[:, 0], np.array([0.1, 2, 5]))
READABLE = {
    "Gemm's factors": chain(step("Gemm", noise(4, 3), noise(1, 3), alpha=-2.0, beta=0.5)),
    "no bias": chain(step("Gemm", noise(4, 3)), step("Tanh"), step("MatMul", noise(3, 3))),
    "constants first": chain(
        step("Sub", noise(4), X), step("Mul", -3.0, X), step("Add", noise(1, 4), X), gemm()
    ),
    "Scaler": chain(
        step(
            "Scaler", domain="ai.onnx.ml", offset=[1.0, 2.0, 3.0, 4.0], scale=[2.0, -1.0, 3.0, 0.5]
        ),
        gemm(),
    ),
    "normalised before": chain(
        gemm(), step("BatchNormalization", *NORMALISE, epsilon=0.3), step("Relu"), gemm(3)
    ),
    "normalised after": chain(
        gemm(), step("Sigmoid"), step("BatchNormalization", *NORMALISE), step("Dropout"), gemm(3)
    ),
    "normalised channels": chain(
        step("BatchNormalization", *NORMALISE), step("Flatten"), gemm(9), shape=(None, 3, 3)
    ),
    "no activation": chain(gemm(4, 2), step("Identity"), gemm(2, 3)),
    "a last ReLU": chain(gemm(), step("Relu")),
    "prepared weights": chain(
        ("Constant", (), {"value": numpy_helper.from_array(noise(3, 4).astype(np.float32))}),
        step("Transpose"),
        step("MatMul", "t0", X),
    ),
    "view(x.size(0), -1)": chain(
        step("Shape"),
        step("Gather", 0),
        step("Unsqueeze", [0]),
        step("Concat", [-1], axis=0),
        step("Reshape", "t0", X),
        gemm(),
        shape=(None, 2, 2),
    ),
    "Squeeze": chain(step("Squeeze", [1]), gemm(), shape=(None, 1, 4)),
    "a reshaped batch norm": chain(
        gemm(), step("Unsqueeze", [2]), step("BatchNormalization", *NORMALISE), step("Squeeze", [2])
    ),
    "five linear layers": chain(
        gemm(4, 1), gemm(1, 9), gemm(9, 1), step("Relu"), gemm(1, 2), gemm(2)
    ),
    "bottlenecks": chain(*[gemm(4, 1), gemm(1, 4), step("Tanh")] * 3),
    "selected columns": chain(step("Mul", noise(4)), step("Gather", [3, 0, 3], axis=1), gemm(3)),
    "clipped twice": chain(
        gemm(), step("Clip", -1.0, 2.0), step("Mul", [-2.0, 0, 1]), step("Max", -1.5), gemm(3)
    ),
    "clipped by attributes": chain(gemm(), step("Clip", max=0.5), gemm(3), opset=9),
    "a clipped Relu": chain(gemm(), step("Relu"), step("Clip", 0.2, 1.0), gemm(3)),
    "a clipped Sigmoid": chain(gemm(), step("Sigmoid"), step("Clip", 0.3, 2.0), gemm(3)),
    "a fixed batch": chain(step("Reshape", [20, 4]), gemm(), shape=(20, 2, 2)),
}


@pytest.mark.parametrize("model", READABLE.values(), ids=READABLE)
def test_the_float_network_is_onnxruntimes(files, model):
    layers = read_network(files(model)[0]).layers
    rows = noise(20, layers[0].weights.shape[1])
    np.testing.assert_allclose(outputs(layers, rows), runtime(model, rows), atol=1e-4)


def two_inputs():
    model = chain(step("Add", X, "other"), gemm())
    model.graph.input.append(helper.make_tensor_value_info("other", TensorProto.FLOAT, [1, 4]))
    return model


REFUSED = {
    "cannot run Conv, LeakyRelu;": chain(step("Conv", noise(1, 1, 1)), step("LeakyRelu"), gemm()),
    "cannot run custom.Relu;": chain(gemm(), step("Relu", domain="custom")),
    "Add 't3' joins two branches": chain(gemm(4, 4), step("Relu"), step("Add", X, "t0")),
    "Concat 't3' joins two": chain(gemm(4, 1), step("Sigmoid"), step("Concat", X, X, axis=1)),
    "outputs come from different layers": chain(gemm(), step("Relu"), gemm(3), also=["t2"]),
    r"2 inputs \('t0', 'other'\)": two_inputs(),
    "5 dense layers, and nc_mlp holds 4": chain(*[gemm(4, 4), step("Relu")] * 4, gemm()),
    "513 neurons in a layer": chain(gemm(4, 513), step("Relu"), gemm(513)),
    "1024 inputs": chain(gemm(1024), shape=(None, 1024)),
    "no dense layer": chain(step("Mul", 2.0)),
    "Relu 't1' does not follow a dense": chain(step("Relu"), gemm()),
    "Tanh 't3' does not follow a dense": chain(gemm(), step("Relu"), step("Tanh"), gemm(3)),
    "Gemm 't3' follows a Softmax": chain(gemm(), step("Softmax"), gemm(3)),
    "Softmax 't2' does not work on whole rows": chain(gemm(), step("Softmax", axis=0)),
    "ArgMax 't2' does not work on whole rows": chain(gemm(), step("ArgMax")),
    "MatMul 't1' does not work on": chain(step("MatMul", noise(2, 3)), shape=(None, 2, 2)),
    "rescaled after": chain(gemm(), step("Tanh"), step("Mul", -1.0), step("Softmax")),
    "cannot run Round;": chain(gemm(), step("Round")),
    "must come before the first": chain(gemm(), step("Gather", [0, 1], axis=1)),
    "replaces -1, and": chain(
        step("Imputer", domain="ai.onnx.ml", imputed_value_floats=[1.0], replaced_value_float=-1.0),
        gemm(),
    ),
    "one column in two different ways": chain(
        step("Clip", 0.0, 1.0), step("Concat", X, "t0", axis=1), gemm(8)
    ),
    "a Quant of 1 bit": chain(gemm(), quant(1.0, 1), gemm(3)),
    "rounds by 'UP'": chain(gemm(), quant(1.0, 4, rounding_mode="UP"), gemm(3)),
    "Reshape 't1' mixes the rows": chain(step("Reshape", [-1, 2]), gemm(2), shape=(6, 4)),
    "Reshape 't1' splits a row": chain(step("Reshape", [-1, 2]), gemm(2), shape=(1, 4)),
    "Cast 't1' is used in a way": chain(step("Cast", to=TensorProto.INT32), gemm()),
    "Div 't1' is used in a way": chain(step("Div", 1.0, X), gemm()),
    "Gemm 't1' is used in a way": chain(step("Gemm", noise(4, 3), transA=1)),
    "Transpose 't1' is used in a way": chain(step("Transpose"), gemm()),
    "Dropout 't1' is used in a way": chain(step("Dropout", 0.5, True), gemm()),
    r"weights of shape \(5, 3\) for 4 inputs": chain(gemm(5)),
    r"constant of shape \(4, 1\)": chain(step("Add", noise(4, 1)), gemm()),
    "NaN or infinite": chain(step("Div", 0.0), gemm()),
    "no fixed number of features": chain(gemm(), shape=(None, None)),
    "its input is INT64": chain(gemm(), kind=TensorProto.INT64),
    "opset 6": chain(gemm(), opset=6),
    "ArgMax 't3' has select_last_index": chain(
        gemm(), step("Relu"), step("ArgMax", axis=1, select_last_index=1)
    ),
    "do not name its 3 outputs": chain(
        gemm(), step("ZipMap", domain="ai.onnx.ml", classlabels_int64s=[1, 1, 2])
    ),
}


@pytest.mark.parametrize(("message", "model"), REFUSED.items(), ids=REFUSED)
def test_other_graphs_are_refused_with_the_cause(files, message, model):
    with pytest.raises(InputError, match=f"net.onnx: .*{message}"):
        read_network(files(model)[0])


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", chain(gemm()).SerializeToString()[:90]])
def test_a_damaged_file_is_refused_by_name(tmp_path, content):
    (tmp_path / "net.onnx").write_bytes(content)
    with pytest.raises(InputError, match=r"^\S*net\.onnx is damaged, or is no ONNX model: .*\Z"):
        read_network(tmp_path / "net.onnx")


def test_external_weights_are_read_only_from_the_models_folder(tmp_path):
    (folder := tmp_path / "model").mkdir()
    path, model = folder / "net.onnx", chain(gemm())
    onnx.save(model, path, save_as_external_data=True, location="weights", size_threshold=0)
    np.testing.assert_allclose(read_network(path).layers[0].weights, noise(3, 4), rtol=1e-6)
    (folder / "weights").rename(tmp_path / "weights")
    with pytest.raises(InputError, match="'weights', which is not beside it"):
        read_network(path)
    (folder / "weights").symlink_to(tmp_path / "weights")
    for location in ("weights", "../weights", str(tmp_path / "weights")):
        for tensor in model.graph.initializer:
            next(each for each in tensor.external_data if each.key == "location").value = location
        path.write_bytes(model.SerializeToString())
        with pytest.raises(InputError, match="outside the model's folder"):
            read_network(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("net.h5", b"\x89HDF\r\n\x1a\n\0\0", "a Keras HDF5 file"),
        ("net.onnx", b"\x89HDF\r\n\x1a\n\0\0", "a Keras HDF5 file"),
        ("net.keras", ["config.json", "model.weights.h5"], "a Keras file"),
        ("net.zip", ["config.json", "model.weights.h5"], "a Keras file"),
        ("net.bin", ["net/data.pkl", "net/version"], "a PyTorch file"),
        ("net.PTH", b"\x80\x02\x8a\x0al\xfc\x9c", "a PyTorch file"),
        ("net.pt", b"", "a PyTorch file"),
        ("net", b"\x1c\0\0\0TFL3\x14\0", "a TensorFlow Lite file"),
        ("net.joblib", b"\x80\x04\x95", "a Python pickle"),
    ],
)
def test_another_format_is_named(tmp_path, name, content, message):
    if isinstance(content, bytes):
        (tmp_path / name).write_bytes(content)
    else:
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for member in content:
                archive.writestr(member, "")
    with pytest.raises(InputError, match=f"{name} is {message}, and import reads ONNX; "):
        read_network(tmp_path / name)


def test_a_saved_model_folder_is_named_and_onnx_is_read_under_any_name(tmp_path):
    (tmp_path / "saved_model.pb").touch()
    with pytest.raises(InputError, match="is a TensorFlow model"):
        read_network(tmp_path)
    (tmp_path / "net.pt").write_bytes(chain(gemm()).SerializeToString())
    assert len(read_network(tmp_path / "net.pt").layers) == 1


# The reference is onnxruntime


def with_output(model, kind, rank):
    model.graph.output[0].CopyFrom(
        helper.make_tensor_value_info(model.graph.output[0].name, kind, [None] * rank)
    )
    return model


PICK = step("ArgMax", axis=1)
SAME_CLASSIFIER = {
    "logits": chain(*HIDDEN),
    "a batch of one": chain(*HIDDEN, step("LogSoftmax"), shape=(1, 4)),
    "a batch that does not divide the rows": chain(*HIDDEN, shape=(7, 4)),
    "no batch": with_output(
        chain(
            *[step("MatMul", noise(8, 4).T), step("Add", noise(8)), step("Relu")],
            *[step("MatMul", noise(3, 8).T), step("Add", noise(3))],
            shape=(4,),
        ),
        TensorProto.FLOAT,
        1,
    ),
    "doubles": chain(step("Cast", to=TensorProto.FLOAT), *HIDDEN, kind=TensorProto.DOUBLE),
    "an index beside the logits": with_output(
        chain(*HIDDEN, PICK, also=["t3"]), TensorProto.INT64, 2
    ),
    "an index as a float": chain(*HIDDEN, PICK, step("Cast", to=TensorProto.FLOAT)),
}


@pytest.mark.parametrize("model", SAME_CLASSIFIER.values(), ids=SAME_CLASSIFIER)
def test_any_batch_and_form_of_answer_is_run(files, model):
    done = convert(*files(model, ROWS))
    agreed = (done.estimator.predict(ROWS) == runtime(chain(*HIDDEN), ROWS).argmax(axis=1)).sum()
    assert done.comparison.agreed == agreed >= 297


MISREAD = {
    "a softmax across rows": with_output(
        chain(
            step("MatMul", noise(4, 6)), step("Add", np.zeros((1, 1, 1))), step("Softmax", axis=1)
        ),
        TensorProto.FLOAT,
        3,
    ),
    "outputs that saturate": chain(*HIDDEN, step("Mul", 50.0), step("Tanh"), step("Softmax")),
}


@pytest.mark.parametrize("model", MISREAD.values(), ids=MISREAD)
def test_a_graph_that_is_not_its_layers_fails(files, command, tmp_path, model):
    files(model, ROWS)
    status, out, _ = command()
    assert (status, (tmp_path / "net.npz").exists()) == (1, False)
    assert "Rounding is not the cause" in out
    _, out, _ = command("--max-loss", "100")
    wanted = runtime(model, ROWS).argmax(axis=-1).ravel()
    assert f"({(load(tmp_path / 'net.npz').predict(ROWS) == wanted).sum()} of 300 rows)" in out


def test_a_graph_that_onnxruntime_refuses_is_refused(files):
    with pytest.raises(InputError, match="onnxruntime cannot run the network"):
        convert(*files(with_output(chain(*HIDDEN), TensorProto.INT64, 2), ROWS))


# Networks that do not pick one class

NO_CLASSIFIERS = {
    "autoencoder": (chain(gemm(4, 2), step("Relu"), gemm(2, 4)), "like an autoencoder"),
    "multi-label": (chain(*HIDDEN, step("Sigmoid")), "like a multi-label network"),
    "rare labels": (chain(*HIDDEN, step("Sub", 99.0), step("Sigmoid")), "line 2 has 0"),
    "bounded regressor": (chain(*HIDDEN, step("Tanh")), "several outputs above 0 or none"),
    "positive regressor": (chain(*HIDDEN, step("Relu")), "ends in Relu"),
    "regressor in units": (chain(*HIDDEN, step("Add", [0, 900.0, 20])), "output 1 is the largest"),
}


@pytest.mark.parametrize(("model", "reason"), NO_CLASSIFIERS.values(), ids=NO_CLASSIFIERS)
def test_no_other_network_is_saved_as_a_classifier(files, command, tmp_path, model, reason):
    files(model, ROWS, np.arange(len(ROWS)) % 3)  # labels that it was not made for
    status, _, err = command()
    assert (status, "--task regress" in err, (tmp_path / "net.npz").exists()) == (2, True, False)
    files(model, ROWS)
    status, out, _ = command()
    assert (status, reason in out) == (0, True)
    assert_close(load(tmp_path / "net.npz"), model, noise(301, 4))


def assert_close(estimator, model, rows, share=0.05):
    """Assert that each output's RMS error is a small share of the outputs' deviation."""
    wanted = runtime(model, rows).reshape(len(rows), -1)
    error = estimator.predict(rows).reshape(wanted.shape) - wanted
    assert np.sqrt((error**2).mean(axis=0)).max() <= share * wanted.std(axis=0).max() + 1e-9


@pytest.mark.parametrize(("activation", "count"), [("relu", 1), ("tanh", 1), ("logistic", 2)])
def test_a_scikit_learn_regressor_keeps_its_score(files, activation, count):
    rows, target = load_diabetes(return_X_y=True)
    target = np.c_[target / 100, rows[:, 2] * 20][:, :count].squeeze()
    net = neural_network.MLPRegressor(
        hidden_layer_sizes=(16,), activation=activation, learning_rate_init=0.02, random_state=0
    )
    pipeline = make_pipeline(StandardScaler(), net.set_params(max_iter=40))
    model = from_sklearn(pipeline, rows, target)
    done = convert(*files(model, np.c_[rows, target][:300]))
    assert done.comparison.fault(1) is None
    assert done.scores == pytest.approx([pipeline.score(rows[:300], target[:300])] * 2, abs=0.01)
    assert done.estimator.predict(rows).shape == target.shape
    assert_close(done.estimator, model, rows[300:])


def test_a_tanh_autoencoder_with_constant_pixels_is_taken(files):
    rows, unseen, _, _ = split(load_digits)
    net = neural_network.MLPRegressor(
        hidden_layer_sizes=(24,), activation="tanh", learning_rate_init=0.01, random_state=0
    )
    model = from_pytorch(net.set_params(max_iter=20).fit(rows / 16, rows / 16))
    done = convert(*files(model, rows / 16))
    assert done.comparison.fault(1) is None
    assert_close(done.estimator, model, unseen / 16, 0.03)


def test_scikit_learns_ridge_and_multi_label_networks_give_real_outputs(files):
    ridge = from_sklearn(Ridge(), IRIS, IRIS[:, :2] * 1000)
    assert_close(convert(*files(ridge)).estimator, ridge, IRIS, 0.01)
    net = classifier((8,))
    done = convert(*files(from_sklearn(net, ROWS, (ROWS[:, :3] > 0).astype(int)), ROWS))
    np.testing.assert_allclose(done.estimator.predict(ROWS), net.predict_proba(ROWS), atol=0.04)
    assert ((done.estimator.predict(ROWS) > 0.5) == net.predict(ROWS)).mean() >= 0.995


@pytest.mark.parametrize(
    "last",
    [
        [step("Sigmoid"), step("Mul", [1e-3, -5, 1e4]), step("Add", 7.0)],
        [step("Clip", -1.0, 3.0)],
        [step("Mul", [1e-4, 1, 1e4]), step("Add", [0, 1e3, 0])],
    ],
)
def test_each_output_keeps_its_own_units(files, last):
    model, unseen = chain(*HIDDEN, *last), noise(301, 4)
    got = convert(*files(model, ROWS), task="regress").estimator.predict(unseen)
    wanted = runtime(model, unseen)
    assert ((got - wanted).std(axis=0) < 0.06 * wanted.std(axis=0)).all()
    assert (abs(got - wanted).mean(axis=0) < 0.06 * wanted.std(axis=0)).all()


def test_task_settles_bare_outputs_and_cannot_overrule_the_graph(files, command, tmp_path):
    files(chain(*HIDDEN), ROWS)
    assert "--task regress keeps them as real values" in command()[2]
    assert command("--task", "regress")[0] == 0
    assert_close(load(tmp_path / "net.npz"), chain(*HIDDEN), ROWS, 0.01)
    files(NO_CLASSIFIERS["multi-label"][0], ROWS)
    assert command("--task", "classify")[0] == 0
    assert isinstance(load(tmp_path / "net.npz"), MLPClassifier)
    for last, task in [
        ([step("Softmax")], "regress"),
        ([step("Relu"), step("Mul", 2.0)], "classify"),
    ]:
        files(chain(*HIDDEN, *last), ROWS)
        status, _, err = command("--task", task)
        assert (status, "--task" in err) == (2, True)


def test_a_far_row_cannot_hide_the_error_of_the_others(files, command, tmp_path):
    rows = ROWS.copy()
    rows[7, 2] = 65535
    files(chain(*HIDDEN), rows)
    status, out, _ = command("--task", "regress")
    assert (status, (tmp_path / "net.npz").exists()) == (1, False)
    assert "FAIL: the integer model has an error of" in out
    assert "line 9, 'x2' is far" in out


def test_like_takes_a_network_with_real_outputs(files, command, tmp_path):
    old = MLPRegressor(hidden=9, epochs=1, lanes=2).fit(ROWS, ROWS)
    save(old, tmp_path / "old.npz")
    files(model := NO_CLASSIFIERS["autoencoder"][0], ROWS)
    assert command("--like", "old.npz")[0] == 0
    new = load(tmp_path / "net.npz")
    assert new.build() == old.build()
    assert_close(new, model, ROWS, 0.02)


def test_names_make_a_classifier_of_logits_but_not_of_several_sigmoids(files):
    square = NO_CLASSIFIERS["autoencoder"][0]
    assert convert(*files(square, ROWS), labels="a,b,c,d").comparison.fault(1) is None
    with pytest.raises(InputError, match="multi-label"):
        convert(*files(NO_CLASSIFIERS["multi-label"][0], ROWS), labels="a,b,c")


def test_sigmoids_are_a_classifier_if_one_is_on_or_the_labels_show_it(files):
    opposed = chain(step("MatMul", np.outer(noise(4), [1, -1])), step("Sigmoid"))
    assert convert(*files(opposed, ROWS)).comparison.fault(1) is None
    done = convert(*files(from_pytorch(iris_net(), last=[step("Sigmoid")]), IRIS, SPECIES))
    assert done.estimator.score(IRIS, SPECIES) > 0.9


@pytest.mark.parametrize("order", [[3, 2, 1, 0], [0, 2, 1, 3], [1, 2, 3, 0]])
@pytest.mark.parametrize("labels", [None, "0,1,2"])
def test_columns_out_of_order_are_refused(files, order, labels):
    with pytest.raises(InputError, match="may be out of order"):
        convert(*files(from_pytorch(iris_net()), IRIS[:, order], SPECIES), labels=labels)


def test_a_table_on_which_the_network_only_guesses_is_refused(files):
    rows, _, target, _ = split(load_digits)
    model = to_onnx(digits_pipeline("relu"), rows[:1].astype(np.float32))
    with pytest.raises(InputError, match="no better than guessing; the table's columns may be"):
        convert(*files(model, np.roll(rows, 3, axis=1), target))


# Naming the outputs


@pytest.mark.parametrize(
    ("names", "present", "given"),
    [
        ([0, 1, 2], [0, 1, 2], None),
        ([0, 1, 2], [0, 2], None),
        ([1, 2, 3], [0, 1, 2], None),
        ([-1, 9, 10], [0, 1, 2], None),
        (["2.0", "9.0", "10.0"], [0, 1, 2], None),
        (["a", "b", "é"], [0, 1, 2], None),
        (["c", "a", "b"], [0, 1], "c, a, b"),
        ([30, 10, 20], [0, 1, 2], "30,10,20"),
    ],
)
def test_outputs_get_the_tables_labels(files, names, present, given):
    kept, names = np.isin(SPECIES, present), np.array(names)
    paths = files(from_pytorch(iris_net()), IRIS[kept], names[SPECIES[kept]])
    done = convert(*paths, labels=given)
    assert done.estimator.classes_.tolist() == sorted(names.tolist())
    assert done.estimator.predict(IRIS[[0, 60, 100]]).tolist() == names.tolist()
    assert done.comparison.integer_right > 0.9 * kept.sum()


@pytest.mark.parametrize(
    ("names", "present", "given", "message"),
    [
        (["a", "b", "c"], [0, 2], None, "3 unnamed outputs and the table has 2 labels"),
        ([1, 2, 3], [1, 2], None, "3 unnamed outputs and the table has 2 labels"),
        ([1, 2, 3], [0, 1], None, "in another order"),  # 1 and 2 could be outputs 1 and 2
        (["a", "c", "b"], [0, 1, 2], None, "in another order"),
        (["a", "b", "c"], [0, 1, 2], "a,b,d", "labels that the network lacks, 'c'"),
        (["a", "b", "c"], [0, 1, 2], "a,b,b", "needs 3 different classes"),
    ],
)
def test_a_doubtful_naming_is_refused(files, names, present, given, message):
    kept = np.isin(SPECIES, present)
    paths = files(from_pytorch(iris_net()), IRIS[kept], np.array(names)[SPECIES[kept]])
    with pytest.raises(InputError, match=message):
        convert(*paths, labels=given)


def test_one_output_is_binary_after_a_sigmoid_or_with_two_labels(files):
    logit = step("Gemm", np.array([[0], [0], [1.0], [0]]), [-2.5])
    truth = (SPECIES > 0).astype(int)
    for model, target in [
        (chain(logit, step("Sigmoid"), step("Squeeze", [1])), None),
        (chain(logit), truth),
    ]:
        assert (convert(*files(model, IRIS, target)).estimator.predict(IRIS) == truth).all()
    for target in (None, IRIS[:, 0]):
        got = convert(*files(chain(logit), IRIS, target)).estimator.predict(IRIS)
        np.testing.assert_allclose(got, IRIS[:, 2] - 2.5, atol=0.04)


# Clipped and quantised graphs


@pytest.mark.parametrize(
    ("first", "limits", "activation"),
    [
        ([], (-1.0, 1.0), "ramp"),
        ([], (0.0, 6.0), "ramp"),
        ([], (0.5, 600.0), "relu"),
        ([], (-np.inf, 0.5), "ramp"),
        ([step("Mul", -2.0), step("Clip", -1.0, 3.0)], (0.0, np.inf), "relu"),
    ],
)
def test_a_clip_holds_on_unseen_rows(files, first, limits, activation):
    model = chain(*first, gemm(4, 8), step("Clip", *limits), gemm(8, 3))
    estimator = convert(*files(model, ROWS), task="regress").estimator
    assert estimator.model_.activations[0] == activation
    assert_close(estimator, model, 1.5 * noise(301, 4), 0.015)


@pytest.mark.parametrize("per_channel", [False, True])
def test_a_graph_that_onnxruntime_quantised_keeps_its_answers(files, tmp_path, per_channel):
    rows, unseen, target, _ = split(load_digits)
    scaler, net = digits_pipeline("relu")
    rows, unseen = (scaler.transform(each).clip(-3, 3) for each in (rows, unseen))
    path, table = files(from_pytorch(net), rows, target)

    class Reader(quantization.CalibrationDataReader):
        batches = iter([{"t0": rows.astype(np.float32)}])

        def get_next(self):
            return next(self.batches, None)

    quantization.quantize_static(path, tmp_path / "qdq.onnx", Reader(), per_channel=per_channel)
    done = convert(tmp_path / "qdq.onnx", table)
    wanted = runtime(onnx.load(tmp_path / "qdq.onnx"), unseen).argmax(axis=1)
    assert done.comparison.fault(1) is None
    assert (done.estimator.predict(unseen) == wanted).mean() >= 0.99


@pytest.mark.parametrize("opset", [9, 17])
@pytest.mark.parametrize(
    ("bits", "given", "wanted"),
    [
        (3, {}, [-2, -1, 0, 0, 1, 1.5]),
        (3, {"narrow": 1}, [-1.5, -1, 0, 0, 1, 1.5]),
        (3, {"signed": 0, "narrow": 1}, [0, 0, 0, 0, 1, 3]),
        (3, {"signed": 0, "zero": 1.0}, [-0.5, -0.5, 0, 0.5, 0.5, 3]),
        (3, {"rounding_mode": "FLOOR", "domain": "onnx.brevitas"}, [-2, -1, 0, 0, 0.5, 1.5]),
        (1, {}, [-0.5, -0.5, 0.5, 0.5, 0.5, 0.5]),
    ],
)
def test_quant_is_written_out_exactly(files, opset, bits, given, wanted):
    weights = np.array([[-9, -0.75, 0, 0.25, 0.75, 9]])
    steps = quant(0.5, bits, weights, **given), step("MatMul", "t0", X)
    network = read_network(files(chain(*steps, shape=(None, 1), opset=opset))[0])
    assert runtime(network.model, np.ones((1, 1))).tolist() == [wanted]
    assert network.layers[0].weights.T.tolist() == [wanted]


def test_quantised_activations_pass_if_they_are_fine_enough(files, command):
    for bits, passes in ((8, True), (2, False)):
        scale = 4 / 2**bits
        steps = quant(1 / 64, 8), gemm(4, 8), step("Relu"), quant(scale, bits, signed=0), gemm(8)
        files(chain(*steps), ROWS)
        status, out, _ = command("--task", "regress")
        assert (status == 0, "rounds its values more coarsely" in out) == (passes, not passes)


# scikit-learn's pipelines

BY_COLUMN = [("a", StandardScaler(), [3, 0]), ("b", MinMaxScaler(clip=True), [2])]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "steps",
    [[], [ColumnTransformer(BY_COLUMN)], [SelectKBest(k=2), RobustScaler()], [PCA(3)]],
)
def test_a_pipeline_keeps_its_labels(files, steps, classes):
    target = np.array(["b", "c", "a"])[SPECIES.clip(3 - classes)]
    model = from_sklearn(make_pipeline(*steps, LogisticRegression(max_iter=50)), IRIS, target)
    unseen = IRIS + 0.3 * noise(150, 4)
    got = convert(*files(model, IRIS, target)).estimator.predict(unseen)
    assert (got == runtime(model, unseen)).mean() >= 0.98


def test_an_imputers_values_fill_the_models_gaps(files, command, tmp_path):
    gappy = np.where(noise(150, 4) > 1, np.nan, IRIS)
    pipeline = make_pipeline(StandardScaler(), SimpleImputer(), LogisticRegression())
    model = from_sklearn(pipeline, gappy, SPECIES)
    _, table = files(model, gappy, SPECIES)
    assert command()[0] == 0
    saved = load(tmp_path / "net.npz")
    np.testing.assert_allclose(saved.encoding_.fills, np.nanmean(gappy, axis=0), rtol=1e-5)
    assert (saved.predict(rows_for(saved, table).features) == runtime(model, gappy)).mean() >= 0.99


def test_gaps_are_refused_unless_every_column_is_imputed(files):
    some = ColumnTransformer([("a", SimpleImputer(), [0])], remainder="passthrough")
    model = from_sklearn(make_pipeline(some, LogisticRegression(max_iter=50)), IRIS, SPECIES)
    done = convert(*files(model))
    assert "imputes only some columns" in done.notes[0]
    with pytest.raises(InputError, match="line"):
        rows_for(done.estimator, files(model, np.where(IRIS > 6.8, np.nan, IRIS))[1])


# The command


def test_the_saved_model_carries_the_tables_names(files, command, tmp_path):
    table = pd.DataFrame(IRIS).add_prefix("x").assign(x4=1.0)
    net = from_pytorch(iris_net(), first=[step("MatMul", np.eye(5, 4))], shape=(1, 5))
    _, path = files(net)
    table.insert(1, "kind", SPECIES + 1)
    table.to_csv(path, index=False)
    status, out, err = command("--target", "kind", "--lanes", "4")
    model = load(tmp_path / "net.npz")
    score = model.score(table.drop(columns="kind"), table["kind"])
    assert (status, model.target_name_, model.target_at_, model.build().lanes) == (0, "kind", 1, 4)
    assert "(the table's labels, sorted)" in out
    assert f"float network  accuracy {iris_net().score(IRIS, SPECIES):.2%}" in out
    assert f"integer model  accuracy {score:.2%}" in out
    assert "never varies in the table: 'x4'" in err


def test_the_next_command_takes_no_path_for_an_option(files, command):
    files(from_pytorch(iris_net()))
    status, out, _ = command("-o", "./-net.npz")
    assert (status, out.split("Next: ")[1]) == (0, "neurocores verify ./-net.npz rows.csv\n")


def test_the_table_options_reach_the_reader(files, command, tmp_path):
    _, path = files(from_pytorch(iris_net(), first=[step("Sub", 1.0)]))
    table = pd.DataFrame(IRIS + 1).assign(kind=SPECIES)  # 1,200 could be a thousand and more
    table.columns = [4, 3, 2, 1, 0]  # these could be a row of data
    table.to_csv(path, index=False, sep="\t", decimal=",", float_format="%.3f")
    status, out, _ = command("--header", "--decimal", ",")
    assert status == 0
    assert load(tmp_path / "net.npz").feature_names_in_.tolist() == ["4", "3", "2", "1"]
    assert out.endswith("rows.csv --header --decimal ,\n")


def test_a_loss_is_told_and_writes_nothing(files, command, tmp_path):
    # A step at each threshold needs weights far beyond the core's.
    rows = np.linspace(-1, 1, 200)[:, None] ** 5 * 1e4
    steps = step("Gemm", np.full((1, 2), 100.0), [50.0, -50.0])
    between = step("Gemm", np.array([[0, 1.0], [0, -1.0]]), [1.0, 0])
    files(chain(steps, step("Tanh"), between, shape=(None, 1)), rows)
    status, out, _ = command()
    assert (status, (tmp_path / "net.npz").exists()) == (1, False)
    assert "FAIL: the integer model changes the answer on" in out
    status, out, _ = command("--max-loss", "100")
    agreed = (load(tmp_path / "net.npz").predict(rows) == (abs(rows[:, 0]) < 0.5)).sum()
    assert status == 0
    assert f"({agreed} of 200 rows)" in out


@pytest.mark.parametrize(
    ("counts", "passes"),
    [
        ((990,), True),
        ((989,), False),
        ((980, 900, 890), True),
        ((980, 900, 889), False),
        ((950, 500, 500), True),
        ((949, 500, 500), False),
    ],
)
def test_the_limit_is_one_point(counts, passes):
    assert (Comparison(1000, *counts).fault(1.0) is None) == passes


def test_a_rare_class_that_is_lost_fails_the_check(files, monkeypatch):
    rare = chain(step("Gemm", np.array([[0, 1.0]]), [0, -0.991]), step("Softmax"), shape=(None, 1))
    paths = files(rare, np.linspace(-1, 1, 1000)[:, None])
    assert convert(*paths).comparison.fault(1) is None
    monkeypatch.setattr(MLPClassifier, "predict", lambda self, rows: np.zeros(len(rows), int))
    assert convert(*paths).comparison.fault(1) == "never answers '1', as the network does"


def deployed(path, **parameters):
    old = MLPClassifier(epochs=1, lanes=3, **parameters).fit(IRIS, SPECIES)
    save(old, path)
    return old.build()


def test_like_gives_a_model_for_the_old_build(files, command, tmp_path):
    files(from_pytorch(iris_net()), IRIS, SPECIES)
    build = deployed(tmp_path / "old.npz", hidden=(9, 5), weight_w=17, value_frac=7)
    assert command("--like", "old.npz")[0] == 0
    new = load(tmp_path / "net.npz")
    new.model_.check_fit(build)
    assert new.build() == build
    assert (new.predict(IRIS) == iris_net().predict(IRIS)).mean() >= 0.99


def test_like_says_why_it_cannot(files, command, tmp_path):
    files(from_pytorch(iris_net()), IRIS, SPECIES)
    save(LVQClassifier().fit(IRIS, SPECIES), tmp_path / "lvq.npz")
    deployed(tmp_path / "small.npz", hidden=7)
    for words, message in [
        (["lvq.npz"], "another core (LVQClassifier)"),
        (["small.npz"], "HIDDEN is 7, but the model needs 8"),
        (["small.npz", "--lanes", "2"], "has LANES=3"),
        (["rows.csv"], "no neurocores model"),
    ]:
        status, _, err = command("--like", *words)
        assert (status, message in err, (tmp_path / "net.npz").exists()) == (2, True, False)


def test_like_fails_if_the_old_widths_lose_too_much(files, command, tmp_path):
    # The class is the sign of a small difference between two large features.
    rows = ROWS.copy()
    rows[:, 1] = rows[:, 0] + 0.02 * rows[:, 1]
    files(chain(step("MatMul", np.outer([1.0, -1, 0, 0], [1, -1])), step("Softmax")), rows)
    deployed(tmp_path / "old.npz", weight_w=12, value_frac=4)
    status, out, _ = command("--like", "old.npz", "--max-loss", "3")
    assert (status, (tmp_path / "net.npz").exists()) == (1, False)
    assert "These widths are those of old.npz" in out
    assert command("--max-loss", "3")[0] == 0


@pytest.mark.parametrize(
    ("rows", "words", "message"),
    [
        (IRIS[:, :3], [], "has 3 columns, but the network takes 4 features"),
        (IRIS, ["--target", "x0"], "has 3 columns beside its labels"),
        ([*IRIS.tolist(), [1, 2, 3, "oops"]], [], "'oops'"),
        (IRIS * 1e300, [], "line 2 has a value beyond"),
        (IRIS, ["--lanes", "65"], "LANES"),
        (IRIS, ["--max-loss", "nan"], "--max-loss is nan"),
        (IRIS, ["-o", "rows.csv"], "would overwrite a file that is no neurocores model"),
        (IRIS, ["-o", "net.onnx"], "would overwrite a file that is no neurocores model"),
        (IRIS[:2], [], "does not show the features' ranges"),
        (np.ones((200, 4)), [], "does not show the features' ranges"),
        (IRIS, ["-o", "nowhere/net.npz"], "cannot write nowhere/net.npz"),
    ],
)
def test_wrong_use_is_one_line_and_status_2(files, command, rows, words, message):
    files(chain(gemm()), rows)
    status, out, err = command(*words)
    assert (status, out, len(err.strip().splitlines())) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("module", ["onnx", "onnxruntime"])
def test_without_the_extra_it_says_how_to_install_it(module):
    hide = f"import sys; sys.modules[{module!r}] = None"
    code = f"{hide}; from neurocores_flow.cli import main; main()"
    words = shlex.split("import net.onnx --calibrate rows.csv -o net.npz")
    done = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr == "error: import needs the onnx extra: pip install 'neurocores[onnx]'\n"
