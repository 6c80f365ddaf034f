"""`neurocores run`, against the board's whole design in Verilator."""

from copy import deepcopy
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import serial
from sklearn.base import is_regressor
from sklearn.datasets import load_iris
from typer.testing import CliRunner

from cables import FAULTS, Cable, once, terminal
from model_files import contents, saved
from neurocores import LVQClassifier, MLPClassifier, load, save
from neurocores.errors import InputError
from neurocores_flow.board.board_file import find_board
from neurocores_flow.board.design import BoardDesign
from neurocores_flow.board.link import Link, LinkError
from neurocores_flow.board.packets import END, decode, encode
from neurocores_flow.board.session import MismatchError, Session
from neurocores_flow.board.simulation import LATENCY, simulated
from neurocores_flow.cli import app

KEPT = Path(__file__).parents[1] / "data" / "model_v2"
BOARD = find_board("icebreaker")
IRIS = load_iris(as_frame=True).frame.sample(frac=1, random_state=0)
X, Y = IRIS.drop(columns="target"), IRIS["target"]


@cache
def lvq(rows=60):
    return LVQClassifier().fit(X[:rows], Y[:rows])


@cache
def board_design(estimator):
    return BoardDesign(estimator, BOARD, {})


def powered(estimator):
    design = board_design(estimator)
    return simulated(BOARD, design.sources, design.init_files)


@pytest.fixture
def board():
    with powered(lvq()) as port:
        yield port


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    IRIS[60:].to_csv("rows.csv", index=False)
    save(lvq(), "lvq.npz")


def invoke(*words):
    """Run a command in this process, in which an error stays an exception."""
    return CliRunner().invoke(app, [str(each) for each in words], catch_exceptions=False)


def link_to(port):
    return Link(port, BOARD.baud, LATENCY)


def test_a_packet_is_slip_round_the_crc_of_the_catalogues():
    assert encode(b"123456789") == b"\xc0123456789\x26\x39\xf4\xcb\xc0"
    assert encode(b"\xc0\xdb\xdc").startswith(b"\xc0\xdb\xdc\xdb\xdd\xdc")
    assert decode(encode(b"\xc0\xdb\xdc")[1:]) == b"\xc0\xdb\xdc"
    assert decode(bytes(4) + END) is None  # the CRC of nothing


@pytest.mark.parametrize(
    "name",
    [
        *("ART1", "ARTMAPClassifier", "BNNClassifier", "ELMRegressor"),
        *("LVQClassifier", "MLPRegressor", "ReSNNClassifier"),
    ],
)
def test_every_core_predicts_and_learns_as_its_estimator_does(name, tmp_path):
    model, table, learnt = KEPT / f"{name}.npz", tmp_path / "rows.csv", tmp_path / "learnt.npz"
    estimator, rows = load(model), pd.read_csv(KEPT / "expected.csv")
    features = rows[estimator.feature_names_in_]
    target = (
        rows["length"].fillna(3) + 2 if is_regressor(estimator) else rows[name].to_numpy()[::-1]
    )
    (features if name == "ART1" else features.assign(y=target)).to_csv(table, index=False)
    words = ["run", model, table, "--port=sim", "--board=ulx3s", "--params=LANES=2"]
    done = invoke(*words)
    assert done.stdout == invoke("predict", model, table).stdout
    assert "another model" not in done.stderr
    assert "went again" not in done.stderr
    if hasattr(estimator, "partial_fit"):
        done = invoke(*words, "--learn", "-o", learnt)
        assert done.stdout == invoke("predict", learnt, table).stdout
        assert contents(learnt) == saved(estimator.partial_fit(features, target), tmp_path)
        assert contents(learnt) != contents(model)


@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_a_sample_and_a_result_may_each_span_requests():
    rows = np.random.default_rng(0).random((260, 260))
    estimator = MLPClassifier(hidden=(2,), epochs=1).fit(rows, np.arange(260))
    assert min(estimator.samples(rows).itemsize, estimator.model_.result_layout.itemsize) > 512
    with powered(estimator) as port:
        verdict = Session(link_to(port)).predict(estimator, estimator.samples(rows[:3]))
    assert verdict.predictions.tolist() == estimator.predict(rows[:3]).tolist()


def test_the_numbers_wrap_without_opening_a_session_again(board):
    link = link_to(board)
    link.write({4: 1})  # `control.hold`, which an opening would clear
    assert [link.read([4]) for _ in range(300)] == [{4: 1}] * 300


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("way", ["up", "down"])
def test_a_fault_at_any_byte_gives_no_wrong_answer_and_no_second_update(board, way, fault):
    cable, estimator = Cable(board), deepcopy(lvq())
    link, model, build = link_to(cable), estimator.model_, estimator.build()
    model.learning, model.margin = True, False
    link.write(model.image(build))
    samples = estimator.frames(estimator.scaling_.codes(X[60:].to_numpy()), Y[60:].to_numpy())
    for at in range(24):  # more than either packet has bytes
        setattr(cable, way, once(fault, at))
        before, expected = model.image(build), model.answer(samples[at : at + 1])
        results = link.stream([samples[at].tobytes()], expected.itemsize, 1000)
        assert list(results) == [expected.tobytes()]
        assert before != link.read(before) == model.image(build)
    assert link.repeats >= 18  # a byte before or after a packet's contents does no harm


def test_a_reply_that_comes_late_is_not_taken_for_the_next(board):
    cable, replies = Cable(board), [b""]
    cable.down = lambda reply: replies.append(reply) or replies.pop(0)
    session = Session(link_to(cable))
    verdict = session.predict(lvq(), lvq().samples(X))
    assert verdict.predictions.tolist() == lvq().predict(X).tolist()
    assert session.link.repeats


def test_a_board_that_falls_silent_or_is_reset_ends_the_run(board):
    cable = Cable(board)
    link = link_to(cable)
    cable.down = lambda reply: b""
    with pytest.raises(LinkError, match="went silent"):
        link.read([0])
    cable.down = lambda reply: FAULTS["damaged"](reply, 3)
    with pytest.raises(LinkError, match="every reply was damaged"):
        link.read([0])
    cable.down = bytes
    with powered(lvq()) as cable.board, pytest.raises(LinkError, match="was reset"):
        link.read([0])


def test_a_run_that_was_cut_off_in_a_sample_does_not_harm_the_next(board):
    cable = Cable(board)
    link_to(cable)
    cable.carry(encode(bytes([1, 2, 0, 7, 5, 0])))  # one byte of a sample, and a wait for a result
    cable.carry(encode(bytes([2, 0, 0, 0, 0, 0]))[:5])
    assert Session(link_to(board)).predict(lvq(), lvq().samples(X)).passed


def forged(number, at):
    """Return a change of one byte in the reply of one number, with a CRC that is right."""

    def change(reply):
        data = bytearray(decode(reply[1:]))
        if data[0] == number:
            data[at] ^= 1
        return encode(bytes(data))

    return change


def test_a_link_of_another_version_and_a_memory_that_keeps_nothing_are_refused(board):
    with pytest.raises(InputError, match="has version 0"):
        link_to(Cable(board, down=forged(0, 1)))
    link = link_to(board)
    link.write = lambda image: None
    with pytest.raises(MismatchError, match="does not keep the model"):
        Session(link).predict(lvq(50), lvq(50).samples(X))


@pytest.mark.usefixtures("files")
class TestThroughPyserial:
    def test_a_board_that_has_learnt_on_a_noisy_line_is_reloaded(self, board, neurocores):
        sent, heard, faults = count(), count(), list(FAULTS.values())

        def noisy(counter):
            return lambda data: (
                faults[n // 3 % 4](data, 4) if (n := next(counter)) % 3 == 1 else data
            )

        cable = Cable(board, noisy(sent), noisy(heard))
        with terminal(cable.carry) as device:
            words = ["run", "lvq.npz", "rows.csv", "--port", device]
            done = neurocores(*words, "--learn", "-o", "learnt.npz")
            assert (done.returncode, "went again" in done.stderr) == (0, True), done.stderr
            expected = deepcopy(lvq()).partial_fit(X[60:], Y[60:])
            assert contents("learnt.npz") == saved(expected, Path()) != contents("lvq.npz")
            cable.up = cable.down = bytes
            assert "another model" not in invoke("run", "learnt.npz", *words[2:]).stderr
            again = invoke(*words)
        assert "the board held another model" in again.stderr
        assert again.stdout == invoke("predict", "lvq.npz", "rows.csv").stdout

    def test_a_smaller_model_loads_and_another_build_is_refused(self, board):
        small = LVQClassifier().fit(X.iloc[:60, :2], Y[:60])
        save(small, "small.npz")
        save(LVQClassifier().fit(X.assign(more=X.iloc[:, 0] ** 2), Y), "large.npz")
        save(MLPClassifier(epochs=1).fit(X, Y), "mlp.npz")
        X.assign(more=1.0).to_csv("wide.csv", index=False)
        with terminal(Cable(board).carry) as device:
            done = invoke("run", "small.npz", "wide.csv", "--port", device)
            assert done.stdout == invoke("predict", "small.npz", "wide.csv").stdout
            with pytest.raises(InputError, match="another build: DIMENSIONS is 4, but the model n"):
                invoke("run", "large.npz", "wide.csv", "--port", device)
            with pytest.raises(InputError, match="has nc_lvq, and the model needs nc_mlp"):
                invoke("run", "mlp.npz", "wide.csv", "--port", device)

    def test_a_wrong_result_exits_with_1_and_prints_and_saves_nothing(self, board, neurocores):
        cable = Cable(board)

        def carry(request):
            number, *commands = decode(request[1:])
            cable.down = forged(number, 3) if commands[:1] == [3] else bytes  # a sample's label
            return cable.carry(request)

        with terminal(carry) as device:
            done = neurocores(
                "run", "lvq.npz", "rows.csv", "--port", device, "--learn", "-o", "o.npz"
            )
        assert (done.returncode, done.stdout, Path("o.npz").exists()) == (1, "", False)
        assert "differs from the integer model on 3 of 90 rows; the first is row 1" in done.stderr

    @pytest.mark.parametrize(
        ("carry", "said"),
        [(lambda data: b"", "the board is silent"), (bytes, "no reply of a neurocores link")],
        ids=["silent", "echo"],
    )
    def test_a_port_with_no_link_behind_it(self, carry, said):
        refusal = pytest.raises(LinkError, match=said)
        with terminal(carry) as device, serial.Serial(device) as port, refusal:
            link_to(port)

    def test_a_port_that_is_unplugged(self, board):
        with terminal(Cable(board).carry) as device:
            link = Link(port := serial.Serial(device), BOARD.baud)
        with port, pytest.raises(LinkError, match="the port failed"):
            link.read([0])

    def test_a_port_that_is_in_use(self):
        refusal = pytest.raises(InputError, match="another program is using it")
        with terminal(bytes) as device, serial.Serial(device, exclusive=True), refusal:
            invoke("run", "lvq.npz", "rows.csv", "--port", device)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--port absent", "there is no such device"),
        ("--port rows.csv", "it is no serial port"),
        ("--port absent --params LANES=2", "--params is for --port sim"),
        ("--port sim --params DATA_W=16", "DATA_W is 8 on a board"),
        ("--port sim --params PROTOTYPES=1", "PROTOTYPES is 1, but the model needs"),
        ("--port sim --params LEARN=0 --learn -o o.npz", "LEARN is 0"),
        ("--port sim --learn", "go together"),
        ("--port sim -o o.npz", "go together"),
        ("--port sim --learn -o lvq.npz", "would overwrite the model"),
        ("--port sim --learn -o rows.csv", "would overwrite a file"),
    ],
)
def test_wrong_use_is_refused_and_changes_no_file(files, words, said):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(InputError, match=said):
        invoke("run", "lvq.npz", "rows.csv", *words.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
