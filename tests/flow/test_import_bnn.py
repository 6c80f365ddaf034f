"""`neurocores import` and `reproduce` of binarised graphs. The oracle is the qonnx executor."""

import shlex
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from qonnx.core.modelwrapper import ModelWrapper
from qonnx.core.onnx_exec import execute_onnx
from qonnx.transformation.infer_shapes import InferShapes

from neurocores import BNNClassifier, load
from neurocores_flow import cli

ROWS = 100
QONNX = "qonnx.custom_op.general"


class Graph:
    """A chain of nodes in the forms that Brevitas exports. Each method adds to its end."""

    def __init__(self, *shape):
        self.shape, self.end, self.nodes, self.constants = shape, "input", [], []
        self.random = np.random.default_rng(shape)

    def node(self, operator, *inputs, **attributes):
        """Add a node, and return its output's name. An input is a name or a constant."""
        names = []
        for each in inputs:
            if not isinstance(each, str):
                array = np.asarray(each)
                array = array.astype(np.float32) if array.dtype == float else array
                self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
            names.append(each if isinstance(each, str) else self.constants[-1].name)
        domain, output = QONNX if operator.endswith("Quant") else "", f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def then(self, operator, *inputs, **attributes):
        self.end = self.node(operator, self.end, *inputs, **attributes)
        return self

    def sign(self, scale=1.0):
        return self.then("BipolarQuant", scale)

    def quant(self, scale, bits, zero=0.0, signed=1, mode="ROUND"):
        options = {"signed": signed, "narrow": 0, "rounding_mode": mode}
        return self.then("Quant", scale, zero, float(bits), **options)

    def centred(self):
        return self.then("Mul", 2.0).then("Sub", 1.0)

    def bits(self):
        return self.centred().sign()

    def bytes(self):
        return self.centred().quant(1 / 128, 8)

    def weights(self, *shape, scale=1.0):
        return self.node("BipolarQuant", self.random.normal(size=shape), scale)

    def dense(self, inputs, neurons):
        return self.then("MatMul", self.node("Transpose", self.weights(neurons, inputs)))

    def conv(self, channels, neurons, *bias, scale=1.0, **attributes):
        return self.then(
            "Conv", self.weights(neurons, channels, 3, 3, scale=scale), *bias, **attributes
        )

    def pool(self, **attributes):
        return self.then("MaxPool", **{"kernel_shape": [2, 2], "strides": [2, 2]} | attributes)

    def norm(self, channels):
        """Half of the gains are negative, one is tiny and one is zero."""
        gain, bias, mean = self.random.normal(size=(3, channels))
        gain[:] = abs(gain) * np.resize([1, -1], channels)
        gain[-2:] = 3e-7, 0
        return self.then("BatchNormalization", gain, bias / 4, mean, 9 + abs(mean))

    def tying_norm(self, channels):
        """Its output is exactly zero for some sums."""
        gain, mean = np.resize([1.0, -1.0, -2.0], channels), np.resize([0.0, 1, 2, 3], channels)
        return self.then("BatchNormalization", gain, 0 * gain, mean, 1 + 0 * gain, epsilon=0.0)

    def flat(self):
        return self.then("Flatten")

    def classify(self, inputs):
        return self.flat().dense(inputs, 24).norm(24).sign().dense(24, 4)

    def model(self, rows=ROWS):
        start = helper.make_tensor_value_info("input", TensorProto.FLOAT, [rows, *self.shape])
        end = helper.make_tensor_value_info(self.end, TensorProto.FLOAT, [rows, 4])
        graph = helper.make_graph(self.nodes, "net", [start], [end], self.constants)
        opsets = [helper.make_opsetid("", 13), helper.make_opsetid(QONNX, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def pixels(self):
        return np.random.default_rng(0).integers(256, size=(ROWS, *self.shape), dtype=np.uint8)

    def rows(self):
        return self.pixels().reshape(ROWS, -1) / 255

    def oracle(self):
        model = ModelWrapper(self.model()).transform(InferShapes())
        inputs = (self.pixels() / 255).astype(np.float32)
        return execute_onnx(model, {"input": inputs})[self.end]


def like_tfc():
    graph = Graph(1, 5, 6).then("Reshape", [ROWS, -1]).bits().dense(30, 70).norm(70).sign()
    graph.classify(70).then("Sub", [0.45])
    return (
        graph.then("Div", graph.node("Pow", [318.2], 0.5)).then("Mul", [0.73]).then("Add", [-1.1])
    )


def like_cnv():
    graph = Graph(3, 11, 9).bytes().conv(3, 10).norm(10).sign().conv(10, 7).norm(7).sign()
    return graph.pool().classify(7 * 3 * 2)


def with_scales_and_biases():
    graph = Graph(3, 4, 5).bytes()
    scales = np.linspace(0.1, 0.9, 6).reshape(6, 1, 1, 1)
    graph.conv(3, 6, np.linspace(-1, 1, 6), scale=scales, pads=[1] * 4).norm(6).sign(0.5).flat()
    graph.then(
        "Gemm", graph.weights(20, 120, scale=0.1), np.linspace(-1, 1, 20), transB=1, beta=0.5
    )
    return graph.norm(20).sign().then("Gemm", graph.weights(20, 4), [1.0, -2.0, 0.0, 3.0])


def with_quants_of_one_bit():
    graph = Graph(20).centred().quant(1.0, 1)
    for shape in ((20, 30), (30, 4)):
        if shape[0] == 30:
            graph.norm(30).quant(0.25, 1)
        weights = graph.random.normal(size=shape)
        graph.then("MatMul", graph.node("Quant", weights, 0.5, 0.0, 1.0, signed=1, narrow=0))
    return graph


def pooled(*steps):
    graph = Graph(1, 7, 8).bits().conv(1, 12, auto_pad="SAME_UPPER")
    for each in steps:
        each(graph)
    return graph.conv(12, 5, pads=[1] * 4).tying_norm(5).sign().classify(5 * 3 * 4)


def tying(graph):
    return graph.tying_norm(12)


def features():
    return Graph(8).bits()


def image():
    return Graph(1, 7, 7).bits()


GRAPHS = {
    "like TFC": like_tfc(),
    "like CNV": like_cnv(),
    "scales and biases": with_scales_and_biases(),
    "Quants of one bit": with_quants_of_one_bit(),
    "pooling before the norm": pooled(Graph.pool, tying, Graph.sign),
    "pooling before the sign": pooled(tying, Graph.pool, Graph.sign),
    "pooling after a negative scale": pooled(tying, lambda graph: graph.sign(-1.0), Graph.pool),
    "unsigned bytes": Graph(1, 5, 5)
    .quant(1 / 255, 8, signed=0)
    .conv(1, 9)
    .norm(9)
    .sign()
    .classify(81),
    "a zero point": Graph(12).quant(1 / 15, 4, zero=-8.0).classify(12),
    "bits of three channels": Graph(3, 4, 5).bits().conv(3, 6).norm(6).sign().classify(36),
    "channels last": Graph(4, 5, 3)
    .bytes()
    .then("Transpose", perm=[0, 3, 1, 2])
    .conv(3, 6)
    .norm(6)
    .sign()
    .then("Transpose", perm=[0, 2, 3, 1])
    .classify(36),
    "a negative last gain": features().classify(8).then("Mul", [-2.0, 2.0, -2.0, 2.0]),
}

REFUSED = {
    "cannot run AveragePool, Relu;": image().then("AveragePool").then("Relu"),
    "Conv 't4' has strides [2, 2]": image().conv(1, 2, strides=[2, 2]),
    "Conv 't4' has pads [1, 1, 0, 0]": image().conv(1, 2, pads=[1, 1, 0, 0]),
    "Conv 't3' has a kernel of 5x5": image().then("Conv", np.ones((2, 1, 5, 5))),
    "pads inputs that have an offset": image().then("Add", 1.0).conv(1, 2, pads=[1] * 4),
    "pads unsigned bytes": Graph(1, 3, 3)
    .quant(1 / 255, 8, signed=0)
    .conv(1, 4, pads=[1] * 4)
    .sign()
    .classify(36),
    "MaxPool 't5' has strides [1, 1]": image().conv(1, 2).pool(strides=[1, 1]),
    "MaxPool 't5' keeps an odd last row": image().conv(1, 2).pool(ceil_mode=1),
    "MaxPool 't3' must follow a convolution": image().pool(),
    "Mul 't5' differs within a channel": image().conv(1, 2).then("Mul", np.arange(5.0)),
    "was rearranged": image().conv(1, 2).sign().then("Transpose", perm=[0, 1, 3, 2]).conv(2, 2),
    "MatMul 't3' has weights of more than one bit": features().then("MatMul", np.eye(8)),
    "MatMul 't2' takes values that no BipolarQuant": Graph(8).dense(8, 4),
    "Quant 't6' has more than one bit": features().dense(8, 4).quant(1.0, 2),
    "Quant 't6' gives 0 or 1": features().dense(8, 4).quant(1.0, 1, signed=0),
    "Quant 't0' has more than 8 bits": Graph(8).quant(1.0, 9).classify(8),
    "Quant 't0' rounds by FLOOR": Graph(8).quant(1.0, 8, mode="FLOOR").classify(8),
    "Add 't6' joins two branches": features().dense(8, 8).then("Add", "t2"),
    "not finite": features().dense(8, 4).then("Mul", np.nan),
    "it ends in BipolarQuant": features().dense(8, 4).sign(),
    "BatchNormalization, the classes differ in gain": features().dense(8, 4).norm(4),
    "Add, the classes differ in gain or by a fraction": features()
    .dense(8, 4)
    .then("Add", [0, 0.5, 0, 0]),
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in this process. Gives the exit status and both streams."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["neurocores", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def imported(run):
    def imported(graph, options="", labels=None, output="net.npz"):
        onnx.save(graph.model(), "net.onnx")
        rows = graph.rows() if labels is None else np.c_[graph.rows(), labels]
        np.savetxt("rows.csv", rows, "%.9g", ",")
        return run(f"import net.onnx --calibrate rows.csv -o {output} {options}")

    return imported


@pytest.mark.parametrize("graph", GRAPHS.values(), ids=GRAPHS)
def test_the_scores_are_those_of_the_qonnx_executor_but_for_one_scale_and_offset(graph, imported):
    status, out, err = imported(graph)
    assert (status, f"({ROWS} of {ROWS} rows)" in out) == (0, True), out + err
    model, expected = load("net.npz"), graph.oracle()
    assert isinstance(model, BNNClassifier)
    assert len(np.unique(expected, axis=0)) > 10
    scores = model.decision_function(graph.rows())
    unit = np.ptp(scores) / np.ptp(expected)
    assert scores - scores.min() == pytest.approx((expected - expected.min()) * unit, abs=1e-3)
    assert model.predict(graph.rows()).tolist() == expected.argmax(axis=1).tolist()


def test_labels_in_any_order_keep_the_graphs_ties_and_a_softmax_changes_nothing(imported):
    graph, names = features().classify(8).then("Softmax"), np.array([7, 2, 9, 4])
    expected = graph.oracle()
    assert (np.diff(np.sort(expected)[:, -2:]) == 0).any()
    labels = names[expected.argmax(axis=1)]
    status, out, _ = imported(graph, "--labels 7,2,9,4 --lanes 5", labels)
    assert (status, "integer model  accuracy 100.00%" in out) == (0, True)
    assert load("net.npz").predict(graph.rows()).tolist() == labels.tolist()
    assert load("net.npz").build().lanes == 5


def test_a_graph_whose_weights_alone_have_a_quant_of_one_bit_goes_to_the_mlp(imported):
    graph = Graph(8).centred()
    weights = graph.node("Transpose", graph.random.normal(size=(4, 8)))
    graph.then("MatMul", graph.node("Quant", weights, 0.5, 0.0, 1.0, signed=1, narrow=0))
    assert imported(graph)[1].startswith("nc_mlp 8-4")


@pytest.mark.parametrize("message", REFUSED)
def test_what_the_core_cannot_run_is_refused_by_name(message, imported, tmp_path):
    status, out, err = imported(REFUSED[message])
    assert (status, out, err.count("\n"), (tmp_path / "net.npz").exists()) == (2, "", 1, False)
    assert message in err


def test_features_halfway_between_two_codes_fail_the_check(run, tmp_path):
    onnx.save(Graph(8).quant(1.0, 8).classify(8).model(), "net.onnx")
    np.savetxt("rows.csv", np.random.default_rng(0).integers(-4, 4, (ROWS, 8)) + 0.5, "%g", ",")
    status, out, _ = run("import net.onnx --calibrate rows.csv -o net.npz")
    assert (status, "halfway" in out, (tmp_path / "net.npz").exists()) == (1, True, False)


def test_like_gives_the_old_build_to_a_network_that_fits_it(imported):
    small, large = features().classify(8), GRAPHS["like CNV"]
    imported(large, "--lanes 3", output="large.npz")
    assert imported(small, "--like large.npz")[0] == 0
    assert load("net.npz").build() == load("large.npz").build()
    imported(small, output="small.npz")
    status, _, err = imported(large, "--like small.npz")
    assert (status, "too large for the build of --like" in err) == (2, True)
    assert "nc_bnn classifies" in imported(small, "--task regress")[2]


@pytest.mark.parametrize("name", ["like CNV", "bits of three channels"])
def test_the_c_header_takes_the_features_in_the_graphs_order(name, imported, run, tmp_path):
    imported(GRAPHS[name])
    assert run("export net.npz -o dut --name dut")[0] == 0
    row = GRAPHS[name].rows()[:1]
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "dut_model.h"\n'
        f"const double row[] = {{{','.join(map(repr, row[0].tolist()))}}};\n"
        "int main(void) { uint8_t sample[DUT_SAMPLE_BYTES]; dut_sample(sample, row);\n"
        "fwrite(sample, 1, sizeof sample, stdout); }\n"
    )
    (header,) = tmp_path.glob("dut/**/dut_model.h")
    subprocess.run(["cc", "-I", header.parent, "main.c"], check=True)
    frame = load("net.npz").samples(row).tobytes()
    assert subprocess.check_output("./a.out")[: len(frame)] == frame


def test_reproduce_runs_a_given_network_and_its_images_through_the_rtl(run):
    graph = GRAPHS["like CNV"]
    onnx.save(graph.model(), "net.onnx")
    labels = graph.oracle().argmax(axis=1)
    labels[:10] = 9
    np.savez("images.npz", images=np.moveaxis(graph.pixels(), 1, -1), labels=labels)
    status, out, err = run("reproduce bnn net.onnx images.npz")
    assert (status, "1,580" in out) == (0, True), err
    assert out.split()[-6:-4] == ["nc_bnn:", "net.onnx"]
    assert out.split()[-1] == "90.00%"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("bnn net.onnx", "takes NETWORK.onnx and IMAGES.npz, or no file"),
        ("elm net.onnx", "reproduce elm takes no file"),
        ("bnn net.onnx net.onnx", "net.onnx is damaged, or is no .npz file"),
        ("bnn net.onnx floats.npz", "needs an array 'images' of uint8"),
        ("bnn net.onnx turned.npz", "images of 9x11x3, but net.onnx takes 3x11x9"),
    ],
)
def test_reproduce_refuses_wrong_files(run, words, message):
    onnx.save(GRAPHS["like CNV"].model(), "net.onnx")
    np.savez("floats.npz", images=np.zeros((2, 11, 9, 3)))
    np.savez("turned.npz", images=np.zeros((2, 9, 11, 3), np.uint8))
    status, out, err = run(f"reproduce {words}")
    assert (status, out, message in err) == (2, "", True), err
