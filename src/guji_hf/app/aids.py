"""Help with one sentence: its pinyin, its dependency tree, and other translations."""

from dataclasses import replace
from itertools import product
from pathlib import Path

from pypinyin.pinyin_dict import pinyin_dict as all_readings
from pypinyin_dict.pinyin_data import kxhc1983

from ..core.context import Context
from ..core.edges import character_edges, load_parser
from ..core.path import TranslationPath
from ..core.units import blocks_of
from ..core.vocabulary import FULLNESS_TAGS, Vocabulary

_MOST_ALTERNATIVES = 4
_WIDER_BEAM = 4
_ONLY_CHANGE_TONE = "一不七八"  # with the next syllable; the dictionary lists that as a reading
_RELATIONS = {
    "nsubj": "主语",
    "csubj": "主语",
    "dobj": "宾语",
    "iobj": "间接宾语",
    "ccomp": "宾语从句",
    "xcomp": "补足语",
    "advmod": "状语",
    "advcl": "状语从句",
    "obl": "状语",
    "amod": "定语",
    "nmod": "定语",
    "det": "限定",
    "acl": "定语从句",
    "nummod": "数量",
    "clf": "量词",
    "conj": "并列",
    "parataxis": "承接",
    "cc": "连词",
    "case": "介词",
    "mark": "标记",
    "aux": "助动词",
    "cop": "系词",
    "discourse": "语气",
    "flat": "连用",
    "compound": "复合",
    "inword": "词内",
}


def pinyin(source: str, vocabulary: Vocabulary) -> list[list[str]]:
    """Every reading of each character, the usual one first. None is chosen by context: that would be a guess.

    They are those of the 现代汉语词典 of 1983, which has the classical readings and leaves out the obscure ones.
    """

    def readings(typed: str, standard: str) -> list[str]:
        usual, listed = (
            (table.get(ord(typed)) or table.get(ord(standard), "")).split(",")
            for table in (all_readings, kxhc1983.pinyin_dict)
        )
        found = list(filter(None, dict.fromkeys(usual[:1] + listed * (standard not in _ONLY_CHANGE_TONE))))
        return [one for one in found if not one.isascii()] or found  # the neutral tone belongs to modern speech

    return list(map(readings, source, vocabulary.normalise(source)))


def tree(path: TranslationPath, parser: Path, source: str, english: bool) -> str:
    """An SVG image, with the characters as they were typed. displaCy escapes them."""
    from spacy import displacy

    units = path.units(list(blocks_of([source])))
    read, forms = ("".join(getattr(unit, side) for unit in units) for side in ("read", "forms"))
    shown = [place for place, character in enumerate(read) if character.isalpha() or ord(character) > 0xF0000]
    numbers = {place: number for number, place in enumerate(shown)}
    arcs = [
        {
            "start": min(numbers[edge.dependent], numbers[edge.head]),
            "end": max(numbers[edge.dependent], numbers[edge.head]),
            "dir": "left" if edge.dependent < edge.head else "right",
            "label": edge.relation if english else _RELATIONS.get(edge.relation.partition(":")[0], edge.relation),
        }
        for edge in character_edges(load_parser(parser)(read))
        if edge.dependent in numbers and edge.head in numbers
    ]
    words = [{"text": forms[place] if forms[place].isalpha() else "□", "tag": ""} for place in shown]
    options = {
        "distance": 76,
        "arrow_spacing": 8,
        "arrow_width": 5,
        "arrow_stroke": 1,
        "word_spacing": 26,
    }
    style = {"color": "currentColor", "bg": "transparent", "font": "inherit", "offset_x": 24}
    return str(displacy.render({"words": words, "arcs": arcs}, manual=True, jupyter=False, options=options | style))


def alternatives(path: TranslationPath, source: str, before: str, text: str) -> list[str]:
    """Other translations that pass every check, the likeliest first. `before` may give a surname."""
    units = path.units(list(blocks_of([before, source])))
    prompts = Context().with_surnames(units, "document", path.name_weights)
    own = [(unit, prompt) for unit, prompt in zip(units, prompts, strict=True) if unit.text_number]
    found: dict[str, float] = {}
    for decoding, fullness in product(path.decodings.values(), range(len(FULLNESS_TAGS))):
        beam = _WIDER_BEAM if fullness == decoding.fullness else 1
        renderings = replace(decoding, fullness=fullness, beam=beam).render(prompt for _, prompt in own)
        if not any(rendering.flags for rendering in renderings.values()):
            other = "".join(unit.restore(renderings[prompt].text, path.traditional) for unit, prompt in own).strip()
            found[other] = max(found.get(other, 0), min(rendering.confidence for rendering in renderings.values()))
    found.pop(text.strip(), None)
    return sorted(found, key=found.__getitem__, reverse=True)[:_MOST_ALTERNATIVES]
