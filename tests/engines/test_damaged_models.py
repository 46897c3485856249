import json
import re
import shutil

import numpy as np
import pytest

from guji_hf import GujiError, Translator
from guji_hf.engines import weights
from guji_hf.engines.folder import BUNDLED, StoredWeights


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(BUNDLED / "translator", tmp_path / "translator")


@pytest.mark.parametrize(
    "fact", [{"fullness": 99}, {"fullness": -1}, {"sharpness": "x"}, {"longest_source": None}, {"always_copied": 3}]
)
def test_an_impossible_setting_is_refused_on_opening(model, fact):
    manifest = model / "guji.json"
    manifest.write_bytes(json.dumps(json.loads(manifest.read_bytes()) | fact).encode())
    with pytest.raises(GujiError, match=f"{re.escape(str(model))}.*{next(iter(fact))}"):
        Translator(model)


@pytest.mark.parametrize("kind", ["router", "names", "language"])
def test_empty_tables_are_refused_on_opening(model, kind):
    part = shutil.copytree(BUNDLED / kind, model.parent / kind)
    weights.save_weights(dict.fromkeys(StoredWeights.open(part, kind).weights(), np.zeros(0, np.float32)), part)
    with pytest.raises(GujiError, match=f"{re.escape(str(model))}.*weights"):
        Translator(model)


def test_a_packed_model_says_which_python_it_needs(model, monkeypatch):
    (model / weights.WEIGHTS_FILE).unlink()
    (model / weights.PACKED_FILES.replace("*", "1-of-1")).write_bytes(b"packed")
    monkeypatch.setattr(weights, "zstd", None)
    with pytest.raises(GujiError, match=r"^The model in .* Use Python 3\.14 or later\.$"):
        Translator(model)
