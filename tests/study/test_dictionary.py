import re

import pytest

from guji_hf.cli import main
from guji_hf.core.text.characters import han_only
from guji_hf.study.dictionary import FOLDER, dictionary, rows
from guji_hf.study.syllables import known_readings

SYLLABLE = re.compile("(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouüāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ]{1,3}(?:ng?|r)?")
# Classical readings that pypinyin lacks, other than those of loans.
CLASSICAL = """
临lìn 乐yào 于wū 估gǔ 允qiān 决xuè 厌yān 参sān 叶shè 哜jiē 噫ài 夭ǎo 居qú 屠chú 广guàng
忾xì 敛liàn 数cù 施yí 日mì 暗ān 杀shài 槎zhà 瞑miàn 绳mǐn 衿jìn 谅liáng 身yuān 较jué 迟zhì
逆yù 长zhàng 闻wèn 阏yù 阴ān 隐yìn 骑jì 齐zī
""".split()


def test_every_line_is_well_formed(translator):
    normalise = translator.components.vocabulary.normalise
    for row in rows():
        headword, pinyin, gloss, renderings, cues = row
        assert headword == han_only(headword) != "", row
        assert len(pinyin.split(" ")) == len(headword), row
        assert all(map(SYLLABLE.fullmatch, pinyin.split())), row
        assert 0 < len(gloss.strip()) == len(gloss) <= 30, row
        assert gloss.count("“") == gloss.count("”"), row
        assert all(headword in cue and cue != headword for cue in cues.split()), row
        assert normalise(headword + renderings + cues) == headword + renderings + cues, row


def test_the_files_are_sorted_and_repeat_no_sense():
    for file in FOLDER.glob("*.tsv"):
        headwords = [line.partition("\t")[0] for line in file.read_text(encoding="utf-8").splitlines()]
        assert headwords == sorted(headwords)
    senses = [tuple(row[:3]) for row in rows()]
    assert len(senses) == len(set(senses))
    assert sum(len(headword) == 1 for headword in dictionary()) >= 1500
    assert sum(len(headword) > 1 for headword in dictionary()) >= 1500


def test_every_reading_is_one_of_its_character_or_of_the_one_it_stands_for():
    unknown = {
        character + syllable
        for headword, pinyin, gloss, *_ in rows()
        for character, syllable in zip(headword, pinyin.split(), strict=True)
        if not any(syllable in known_readings(one) for one in character + "".join(re.findall("[同作]“(.+?)”", gloss)))
    }
    assert unknown == set(CLASSICAL)


def lookup(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["lookup", *arguments])
    return stop.value.code, capsys.readouterr().out


def test_an_entry_is_found_in_either_script(capsys):
    (failure, simplified), (_, traditional) = lookup(capsys, "说"), lookup(capsys, " 說\n")
    assert not failure
    assert "yuè  同“悦”" in simplified
    assert traditional == simplified.replace("说", "說", 1)
    assert "同“悅”" in lookup(capsys, "说", "--script", "traditional")[1]
    assert "chán yú" in lookup(capsys, "單于")[1]


@pytest.mark.parametrize(
    ("word", "told"),
    [("咖", "usual reading is kā"), ("說服", "characters: 說 服"), ("tea", "one Chinese"), ("之" * 99, "one Chinese")],
)
def test_a_missing_entry_gets_one_line(capsys, word, told):
    message, printed = lookup(capsys, word)
    assert told in message
    assert "\n" not in message
    assert not printed
