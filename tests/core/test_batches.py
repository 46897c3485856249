"""How a text is divided into portions, chunks and batches."""

from guji_hf.core.decode import network_stage
from guji_hf.core.decode.engine import by_length
from guji_hf.core.pipeline.portions import portions
from guji_hf.core.text.units import blocks_of


def batch_sizes(items, size, **options):
    sizes = []
    assert by_length(items, size, lambda batch: sizes.append(len(batch)) or batch, **options) == items
    return sizes


def test_batches_of_one_length_are_even():
    assert batch_sizes(["ab"] * 65 + ["abc"], 64) == [1, 33, 32]


def test_a_batch_has_few_enough_tokens_but_never_no_item():
    assert batch_sizes(["a" * 30] * 2 + ["a" * 10] * 4 + [""], 64, tokens=20) == [1, 1, 2, 2, 1]
    assert batch_sizes(["a" * 10] + ["ab"] * 11, 64, padded=True, tokens=20) == [2, 10]


def test_prompts_that_the_model_reads_at_one_length_share_a_chunk(monkeypatch):
    monkeypatch.setattr(network_stage, "_CHUNK_CHARACTERS", 8)
    longer, shorter = ["王怒甚。", "帝还宫。", "众皆惧"], ["王怒。", "，乃止。"]
    assert network_stage._chunks([*shorter, *longer, *shorter]) == [longer, shorter]


def test_very_many_prompts_of_one_length_are_still_divided(monkeypatch):
    monkeypatch.setattr(network_stage, "_CHUNK_CHARACTERS", 3)
    assert list(map(len, network_stage._chunks([f"{who}怒。" for who in "王公侯伯子"]))) == [2, 2, 1]


def test_portions_grow_after_the_first():
    sizes = [portion.characters for portion in portions(blocks_of(["帝还京师，" * 19 + "众皆惧。"] * 5_000))]
    assert [round(size, -4) for size in sizes] == [40_000, 120_000, 160_000, 160_000, 20_000]
