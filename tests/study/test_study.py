import pytest

from guji_hf import Translator

SOURCE, TEXT = "帝还京师。", "皇帝回到京城。"


@pytest.mark.parametrize("engine", ["ct2", "torch"])
def test_words_are_aligned_with_their_renderings(engine):
    words = Translator(engine=engine).align(SOURCE, TEXT)
    found = {SOURCE[word.start : word.end]: "".join(TEXT[place] for place in word.places) for word in words}
    assert found["帝"] == "皇帝"
    assert "回" in found["还"]


def test_alternatives_differ_from_the_translation(translator):
    source = "帝闻之，大怒，遂引兵而去。"
    text = translator.translate(source).text
    others = translator.alternatives(source, text)
    assert others
    assert len({text, *others}) == len(others) + 1


def test_a_parse_joins_the_characters_as_typed(translator):
    characters, edges = translator.parse("帝還京師。")
    assert characters == list("帝還京師")
    assert (0, 1, "nsubj") in edges
