import os
import sys
import tempfile

os.environ.update(
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    HF_HUB_OFFLINE="1",
    GRADIO_ANALYTICS_ENABLED="False",
    GUJI_CACHE=(_cache := tempfile.TemporaryDirectory()).name,
)

import pytest
import toy
from commands import ROOT, python
from hypothesis import settings

from guji_hf import Translator

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to the same process."""
    for item in items:
        if shared := next(
            (name for name in ("rebuilt", "published", "url", "interpreter") if name in item.fixturenames), None
        ):
            item.add_marker(pytest.mark.xdist_group(shared))


@pytest.fixture(autouse=True)
def fresh_accelerate():
    """Accelerate keeps one precision for a whole process, and tests train at several."""
    if state := sys.modules.get("accelerate.state"):
        state.AcceleratorState._reset_state(reset_partial_state=True)


@pytest.fixture(scope="session")
def translator():
    return Translator()


@pytest.fixture(scope="session")
def upstream(tmp_path_factory):
    """A toy corpus, treebank and BERT, laid out as the real ones are, under a path that is not ASCII."""
    folder = tmp_path_factory.mktemp("upstream") / "古 籍"
    toy.write_corpus(folder / "corpus")
    toy.write_verse(folder / "verse")
    toy.write_treebank(folder / "treebank")
    toy.write_bert(folder / "bert")
    return folder


@pytest.fixture(scope="session")
def rebuilt(upstream):
    """What scripts/rebuild.py makes of them: `work/corpus`, `work/run` and `bundled`."""
    inputs = [part for name in ("corpus", "verse", "treebank", "bert") for part in (f"--{name}", upstream / name)]
    outputs = ["--work", upstream / "work", "--output", upstream / "bundled"]
    done = python(ROOT / "scripts/rebuild.py", "--recipe", toy.RECIPE, *inputs, *outputs)
    assert done.returncode == 0, done.stderr
    return upstream
