"""What holds for any input, with the bundled model."""

import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from guji_hf import Translator
from guji_hf.core.text.characters import PAUSES
from guji_hf.core.text.segments import blocks, lines, sentences

WORDS = ["王曰", "遂伐之", "丙寅", "群臣皆惧", "學而時習之", "三千七百人", "李昉", "昉", "也", *PAUSES, *"《》"]
SPANS = ["Matteo Ricci", "1601", "□□", "\ue771", "\U000f0000", "\U00100000", "𪚥", "</s>", "[12]", "①", "〔二〕", "🙂"]
QUOTES = "“”「」『』‘’\"'"
PIECES = st.sampled_from([*WORDS, *WORDS, *SPANS, *QUOTES, " ", "\u3000", "\n", "\r\n", "\t", "\u200b", ",", ".", "?"])
ANYTHING = st.lists(PIECES | st.text(st.characters(exclude_categories=()), max_size=3), max_size=25).map("".join)
TRADITIONAL = Translator(script="traditional")


@given(ANYTHING)
def test_cuts_rejoin(text):
    assert "".join(lines(text)) == "".join(blocks(text)) == "".join(sentences(text, 8)) == text
    assert all(0 < len(sentence) <= 8 for sentence in sentences(text, 8))


@given(ANYTHING, st.booleans())
def test_sentences_rejoin_to_the_input_and_lines_stay_lines(translator, text, traditional):
    result = (TRADITIONAL if traditional else translator).translate(text)
    assert result.source == text
    assert all(text[sentence.start : sentence.end] == sentence.source for sentence in result.sentences)
    assert all(0 <= sentence.confidence <= 1 and sentence.text for sentence in result.sentences)
    assert re.findall("[\r\n]", result.text) == re.findall("[\r\n]", text)


@given(st.lists(st.sampled_from([*WORDS, *SPANS, *QUOTES]), max_size=30))
def test_protected_spans_and_quotation_marks_come_out_unchanged(translator, pieces):
    text = "".join(pieces)
    output = translator.translate(text).text
    assert all(output.count(span) == text.count(span) for span in SPANS)
    assert Counter(re.findall(f"[{QUOTES}]", output)) == Counter(re.findall(f"[{QUOTES}]", text))
    assert output.count("丙寅") == text.count("丙寅") or translator.translate(text).flags


@given(ANYTHING)
def test_punctuating_changes_nothing_but_pauses(translator, text):
    bare = str.maketrans("", "", PAUSES + ",.")
    assert translator.punctuate(text).translate(bare) == text.translate(bare)


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map("".join), max_size=4))
def test_a_translation_does_not_depend_on_its_batch(translator, texts):
    together = [result.text for result in translator.translate_each(texts, context=False)]
    assert together == [translator.translate(text, context=False).text for text in texts]
