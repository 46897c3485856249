"""The protocol between the pipeline and its stages."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guji_hf.core.decode.decoding import _Frame
from guji_hf.core.pipeline import portions
from guji_hf.core.stages.stage import Answer
from guji_hf.core.text.characters import FIGURE
from guji_hf.core.text.units import Title

TEXT = "王怒。群臣皆惧，莫敢言。帝曰：“善。”\n乃止。"


class Serving:
    """Answers the given stretches of the first text."""

    def __init__(self, *stretches):
        self.stretches, self.requests = stretches, []

    def answer(self, request):
        self.requests.append(request)
        return [Answer(0, start, end, "SERVED", "as-typed") for start, end in self.stretches]


def through(translator, text, *stages):
    pipeline = replace(translator.pipeline, stages=[*stages, *translator.pipeline.stages])
    (result,) = pipeline.translate([text], "document")
    return result.sentences


def test_one_answer_takes_in_a_sentence_and_a_half_and_later_stages_get_the_rest(translator):
    later = Serving()
    first, rest, *_ = through(translator, TEXT, Serving((0, 8)), later)
    assert (first.source, first.text) == ("王怒。群臣皆惧，", "SERVED")
    assert (rest.source, rest.origin) == ("莫敢言。", "model")
    (request,) = later.requests
    assert "".join(piece.unit.typed for piece in request.pieces) == TEXT
    assert request.unanswered[0].unit.typed == "莫敢言。"


@settings(max_examples=20)
@given(st.lists(st.integers(0, len(TEXT)), unique=True, max_size=6).map(sorted))
def test_the_sentences_rejoin_wherever_a_stage_cuts(translator, edges):
    stretches = list(zip(edges[::2], edges[1::2], strict=False))
    sentences = through(translator, TEXT, Serving(*stretches))
    assert "".join(one.source for one in sentences) == TEXT
    assert all(one.source == TEXT[one.start : one.end] for one in sentences)
    assert [(one.start, one.end) for one in sentences if one.text == "SERVED"] == stretches


def test_overlapping_answers_are_an_error(translator):
    with pytest.raises(ValueError, match="overlap"):
        through(translator, TEXT, Serving((0, 3)), Serving((0, 8)))


def test_a_stage_sees_the_text_on_each_side_of_a_portion(translator, monkeypatch):
    monkeypatch.setattr(portions, "_PORTION_CHARACTERS", 1)
    through(translator, "王怒。\n帝崩。\n乃止。", stage := Serving())
    middle = stage.requests[1]
    assert [block.typed for block in (*middle.behind, *middle.ahead)] == ["王怒。\n", "乃止。"]


def test_origin_says_what_the_network_translated(translator):
    results = translator.translate_each(["王怒。", "See p. 3", Title("史记"), "", "A very long line\n王怒。"])
    assert [result.origin for result in results] == ["model", "as-typed", "as-typed", "as-typed", "model"]


def test_long_runs_of_numerals_and_marks_are_read():
    """Each would take many minutes if its reading were not linear."""
    assert FIGURE.findall("一" * 300_000 + "，一万二千") == ["一万二千"]
    body = "王" + "，" * 300_000 + "怒"
    assert _Frame.around(f"“{body}。”") == _Frame("“", body, "。”")
