"""What the reader's card and tree need."""

from guji_hf.study.annotation import explain


def test_the_other_senses_include_those_of_other_readings(translator):
    [sentence] = translator.translate("使人遗(wèi)赵王书。").sentences
    [word] = (one for one in explain(translator.pipeline, sentence, translator.options) if one.word == "遗")
    assert word.pinyin == "wèi"
    assert "yí" in [other.pinyin for other in word.others]


def test_a_parse_shows_rare_characters_and_terms_as_typed(translator):
    source = "單于聞𠀾之"
    assert "".join(translator.with_options(glossary={"單于": "君主"}).parse(source).characters) == source
