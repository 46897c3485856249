"""Export, publish, download and load, against a stand-in for the Hub."""

import io
import json
import shutil
from difflib import SequenceMatcher
from zipfile import ZipFile

import pytest
from commands import ROOT, assert_refused, guji, python
from hub_stand_in import Hub
from huggingface_hub import DatasetCard, ModelCard
from pyarrow import parquet

from guji_hf import GujiError, Translator
from guji_hf.engines.folder import BUNDLED, read_config
from guji_hf.engines.model import open_model
from guji_hf.hub.export import export

TEXTS = [
    "三月，以尚书左仆射为司空，大赦天下。",
    "君子务本，本立而道生。",
    "杜玢，京兆人也。丙寅，帝召玢問曰：「Ricci安在？」\n對曰不知乃命有司求之於京師",
    "",
]


@pytest.fixture(scope="module")
def hub():
    with Hub() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def published(hub, tmp_path_factory):
    home = tmp_path_factory.mktemp("publisher")
    done = guji("publish", "someone/guji", cwd=home, **hub.environment(home))
    assert done.returncode == 0, done.stderr
    assert "dataset is left out" in done.stderr
    return "someone/guji"


def test_a_stranger_loads_every_stage_from_the_hub(hub, published, translator, tmp_path):
    script = ROOT / "tests/data/stranger.py"
    done = python(script, published, tmp_path / "saved", json.dumps(TEXTS), **hub.environment(tmp_path))
    assert done.returncode == 0, done.stderr
    found, expected = json.loads(done.stdout), [translator.translate(text).text for text in TEXTS]
    assert found["missing"] == found["heavy"] == []
    assert SequenceMatcher(None, "\n".join(found["model"]), "\n".join(expected)).ratio() > 0.9
    assert found["model"] == found["saved"] == [one["translation_text"] for one in found["pipeline"]]
    assert all(kept in found["model"][2] for kept in ("丙寅", "「Ricci", "\n", "杜玢"))
    assert found["genres"] == found["labels"] == ["historical", "non-historical"]
    assert "司空" in found["alone"][0]
    assert found["losses"][0] < 1 < 3 < found["losses"][1]
    assert Translator(tmp_path / "saved").translate(TEXTS[2]).text == expected[2]


def test_the_command_takes_weights_from_the_hub_and_no_code(hub, published, translator, tmp_path):
    hub.downloaded.clear()
    done = guji("translate", TEXTS[2], "--model", published, **hub.environment(tmp_path))
    assert done.stdout == translator.translate(TEXTS[2]).text + "\n"
    assert "model.safetensors" in hub.downloaded
    assert not [name for name in hub.downloaded if name.endswith(".py")]
    assert_refused(
        guji("translate", "善。", "--model", "nobody/nothing", **hub.environment(tmp_path)), "nobody/nothing"
    )


def test_a_config_cannot_ask_for_code(tmp_path):
    config = {"auto_map": {}, "bert": {"_attn_implementation": "someone/kernel", "hidden_size": 8}}
    (tmp_path / "config.json").write_text(json.dumps(config), encoding="utf-8")
    assert read_config(tmp_path) == {"bert": {"hidden_size": 8}}


def test_the_card_has_the_measured_results(hub, published):
    card = ModelCard(hub.files["model", published]["README.md"].decode())
    recorded = json.loads((BUNDLED / "translator/results.json").read_bytes())["genres"]["all"]["bleu"]
    assert card.data.eval_results[0].metric_value == round(recorded, 1)
    assert card.data.base_model == [open_model(None).translators["shared"].config["bert_name"]]
    assert all(words in card.text for words in (f"| {recorded:.1f} |", "CC BY-SA 4.0", published, "## Limits"))


def test_the_space_goes_with_its_wheel_and_all_is_private(hub, published):
    files = hub.files["space", published]
    (wheel,) = (content for name, content in files.items() if name.endswith(".whl"))
    assert {"app.py", "README.md", "requirements.txt"} < files.keys()
    assert "guji_hf/bundled/translator/weights.int8.safetensors" in ZipFile(io.BytesIO(wheel)).namelist()
    assert hub.private["model", published] and hub.private["space", published]


def test_a_failed_upload_can_be_run_again_and_nothing_goes_public_unasked(hub, rebuilt, tmp_path):
    command = ["publish", "someone/data", "--only", "dataset", "--corpus", rebuilt / "work/corpus"]
    key, user = ("dataset", "someone/data"), hub.environment(tmp_path)
    nobody = hub.environment(tmp_path, token="")
    assert_refused(guji(*command, **nobody), "token", "hf auth login")
    assert "train.parquet" in guji(*command, "--dry-run", **nobody).stdout
    assert key not in hub.files

    hub.refusing = True
    assert_refused(guji(*command, **user), "403", "again")
    hub.refusing = False
    assert guji(*command, **user).returncode == 0
    assert parquet.read_table(io.BytesIO(hub.files[key]["test.parquet"])).num_rows == 40
    assert "| test | 40 |" in DatasetCard(hub.files[key]["README.md"].decode()).text
    assert hub.private[key]

    hub.private[key], hub.files[key] = False, {}
    assert_refused(guji(*command, **user), "is public", "--public")
    assert not hub.files[key]


def test_a_model_of_ones_own_exports_with_the_bundled_parts_and_no_borrowed_scores(rebuilt, tmp_path):
    """Its vocabulary is not that of the bundled punctuator and classifier."""
    alone = shutil.copytree(rebuilt / "bundled/translator", tmp_path / "alone/translator")
    export(open_model(alone), tmp_path / "repo")
    text = "晏守齐鲁不利炯至燕越遂卒"
    assert Translator(tmp_path / "repo").translate(text) == Translator(alone).translate(text)
    card = (tmp_path / "repo/README.md").read_text(encoding="utf-8")
    assert "have not been scored" in card
    assert str(rebuilt) not in card + json.dumps(read_config(tmp_path / "repo"), ensure_ascii=False)
    with pytest.raises(GujiError, match="overwrite the input"):
        export(open_model(alone), alone.parent)


def test_a_space_that_needs_a_paid_plan_is_explained_and_the_rest_stays(hub, rebuilt, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "paid", {"space"})
    kinds = ["--only", "space", "--only", "dataset", "--corpus", rebuilt / "work/corpus"]
    done = guji("publish", "someone/free", *kinds, **hub.environment(tmp_path))
    assert done.returncode == 1
    assert "paid plan" in done.stderr and len(done.stderr.splitlines()) == 1
    assert done.stdout.startswith("dataset") and "train.parquet" in hub.files["dataset", "someone/free"]
