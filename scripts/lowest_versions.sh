#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Tries the lowest versions that pyproject.toml allows, in a temporary folder.
# Those versions have wheels for Python 3.11, so `python3`, or $PYTHON, must be that.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python=${PYTHON:-python3}
"$python" -m venv uv
uv/bin/pip install --quiet uv
PATH=$work/uv/bin:$PATH

# Makes and activates a venv with this checkout, and the lowest versions for one extra.
activate_lowest() {
    uv venv --quiet --python "$python" "$work/$1"
    source "$work/$1/bin/activate"
    uv pip install --resolution lowest-direct --requirement "$root/pyproject.toml" --extra "$1"
    uv pip install --quiet --no-deps --editable "$root"
}

# A user's install comes first, because the developers' packages raise some of its versions.
activate_lowest onnx
uv pip install --quiet pytest-xdist hypothesis skl2onnx py-rattler pywellen
set -x
python - <<'END'
import numpy as np
from skl2onnx import to_onnx
from sklearn.datasets import load_iris
from sklearn.neural_network import MLPClassifier

table = load_iris(as_frame=True).frame
table.to_csv("iris.csv", index=False)
X, y = load_iris(return_X_y=True)
network = MLPClassifier((4,), solver="lbfgs", max_iter=2000, random_state=1).fit(X, y)
with open("iris.onnx", "wb") as file:
    file.write(to_onnx(network, X[:1].astype(np.float32)).SerializeToString())
random = np.random.default_rng(1).random
np.savez("spiking.npz", weights0=random((8, 8)), delays0=random((8, 8)), bias0=random(8))
END
neurocores --help >/dev/null
neurocores list >/dev/null
for core in mlp lvq elm; do
    neurocores train "$core" iris.csv -o "$core.npz"
done
neurocores predict lvq.npz iris.csv >/dev/null
neurocores import iris.onnx --calibrate iris.csv -o imported.npz
neurocores compress spiking.npz --fr 2 -o compressed.npz
neurocores verify lvq.npz iris.csv --plot confusion.png
neurocores export lvq.npz -o core --data iris.csv
neurocores with ghdl make -C core sim SIM=ghdl
neurocores synth lvq.npz --family ice40 --params LANES=1
neurocores synth lvq.npz --family ecp5 --params LANES=1
neurocores sim nc_unpair --test FullRate --waves
neurocores reproduce lvq
neurocores bench lvq --only cores --no-route
neurocores signoff elm --gate formal --quick
cd "$root"
pytest --quiet tests/flow/test_{cli,data,import,tools,waves}.py tests/models/test_modelfile.py \
    tests/signoff/test_{distributed,mutation,report}.py

activate_lowest dev
pytest --quiet tests/models/test_fixed.py tests/signoff/test_distributed.py
