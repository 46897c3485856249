"""An export in the hands of a user of transformers, Seq2SeqTrainer and PEFT."""

import json
import os

import pytest
import torch
import transformers
from commands import ROOT, python
from peft import LoraConfig, get_peft_model
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
)

from guji_hf import GujiError, Translator
from guji_hf.engines.model import open_model
from guji_hf.engines.pytorch import load_model
from guji_hf.hub.export import export

OLDEST = "5.17.0"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    export(open_model("fast"), folder := tmp_path_factory.mktemp("export") / "repo")
    return folder


@pytest.fixture
def loaded(exported, tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "code"))
    monkeypatch.syspath_prepend(tmp_path / "code")
    return [kind.from_pretrained(exported, trust_remote_code=True) for kind in (AutoModelForSeq2SeqLM, AutoTokenizer)]


@pytest.mark.parametrize("version", [OLDEST, transformers.__version__])
def test_the_conventions_hold_on_the_oldest_and_the_newest_transformers(exported, version, tmp_path):
    if version == OLDEST:
        wanted = [f"transformers=={OLDEST}", "huggingface-hub<2", "httpx"]
        done = python("-m", "uv", "pip", "install", "--no-deps", "--target", tmp_path / "old", *wanted)
        assert done.returncode == 0, done.stderr
    user = {"PYTHONPATH": str(tmp_path / "old"), "HF_MODULES_CACHE": str(tmp_path / "code")}
    done = python(ROOT / "tests/data/conventions.py", exported, **user)
    assert done.returncode == 0, done.stderr
    found, expected = json.loads(done.stdout), Translator("fast").translate("帝还京师。").text
    assert found["version"] == version
    assert [found["pipeline"], *found["generated"]] == [expected] * 3
    assert found["round trips"] == [True, True]
    assert found["layers"] == [8, 2]
    assert found["rows"] == [found["tokens"]] * 2


@pytest.mark.parametrize("adapter", [False, True])
def test_what_seq2seq_trainer_saves_opens_as_a_model(loaded, adapter, tmp_path):
    model, tokenizer = loaded
    if adapter:
        model = get_peft_model(model, LoraConfig(r=4, lora_alpha=32, target_modules=["value", "output"]))
    else:
        model.resize_token_embeddings(len(tokenizer))
    pairs = [tokenizer("帝还京师。", text_target="天子返回首都。")]
    settings = {"max_steps": 20, "learning_rate": 1e-3, "report_to": [], "save_strategy": "no", "use_cpu": True}
    arguments = Seq2SeqTrainingArguments(tmp_path / "run", label_names=["labels"], **settings)
    Seq2SeqTrainer(model, arguments, DataCollatorForSeq2Seq(tokenizer), pairs).train()
    model.save_pretrained(tmp_path / "mine")
    assert Translator(tmp_path / "mine").translate("帝還京師").text.startswith("天子返回首都")

    opened = load_model(open_model(tmp_path / "mine").translators["shared"])
    trained = model.merge_and_unload() if adapter else model
    assert torch.allclose(*(one.decoder.layers[1].feed_forward.output.weight for one in (opened, trained)), atol=1e-6)


def test_an_adapter_that_cannot_be_merged_here_is_refused(loaded, tmp_path):
    get_peft_model(loaded[0], LoraConfig(target_modules=["value"], use_dora=True)).save_pretrained(tmp_path / "mine")
    with pytest.raises(GujiError, match="merge_and_unload"):
        Translator(tmp_path / "mine")


MAPPED = """
import json, pickle
from datasets import Dataset
from guji_hf import Translator
if __name__ == "__main__":
    translator = Translator("fast", glossary={"单于": "可汗"}, memory={"王乃止。": "王停下了。"})
    texts = ["单于闻之大怒引兵而去", "王乃止。"]
    found = [[translator.translate(text).text for text in texts]]
    found += [[pickle.loads(pickle.dumps(translator)).translate(text).text for text in texts]]
    rows = Dataset.from_dict({"text": texts})
    mapped = rows.map(lambda row: {"text": translator.translate(row["text"]).text}, num_proc=2)
    print(json.dumps([*found, list(mapped["text"])]))
"""


def test_a_used_translator_can_be_pickled_and_mapped_over_a_dataset_in_two_processes(tmp_path):
    (tmp_path / "mapped.py").write_text(MAPPED, encoding="utf-8")
    done = python(tmp_path / "mapped.py")
    assert done.returncode == 0, done.stderr
    alone, copied, mapped = json.loads(done.stdout)
    assert alone == copied == mapped
    assert "可汗" in alone[0] and alone[1] == "王停下了。"


FORKED = """
import gc, os, signal
from guji_hf import Translator
translator = Translator("fast")
translator.translate("单于闻之大怒引兵而去")
if child := os.fork():
    print(os.waitpid(child, 0)[1])
else:
    signal.alarm(30)
    del translator
    gc.collect()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
def test_a_forked_process_can_drop_a_used_translator():
    assert python("-c", FORKED).stdout == "0\n"
