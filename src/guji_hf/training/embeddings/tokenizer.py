"""Learn the vocabulary, and the table of traditional and variant characters that goes with it."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import yitizi
from opencc import OpenCC
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from ...core.text.characters import HAN_CHARACTER, MARKS, NUMERALS, PLACEHOLDERS, STEMS
from ...core.text.vocabulary import SPECIAL_TOKENS, UNKNOWN, Vocabulary
from ..recipe import TokenizerRecipe

_HAN_BLOCKS = (range(0x3400, 0x4DC0), range(0x4E00, 0xA000), range(0xF900, 0xFB00), range(0x20000, 0x323B0))
_RARE_BELOW = 150  # occurrences
_BPE_SENTENCES = 100_000
_IN_EVERYDAY_USE = 5e-6  # share of the targets' characters


def train_vocabulary(recipe: TokenizerRecipe, sources: Sequence[str], targets: Sequence[str]) -> Vocabulary:
    in_sources, in_targets = _count_characters(sources), _count_characters(targets)
    variants = _script_table(in_sources, in_targets)
    counts: Counter[str] = Counter()
    for character, count in (in_sources + in_targets).items():
        counts[variants.get(character, character)] += count
    known = dict(counts.most_common(recipe.characters))
    variants = _variant_table(variants, known, sources, targets)

    alphabet = [*sorted(known.keys() - variants.keys()), *MARKS, *PLACEHOLDERS]
    tokenizer = Tokenizer(models.BPE(unk_token=UNKNOWN))
    # Figures and dates stay single characters, so that they are copied one for one.
    single = NUMERALS.replace("一", "") + STEMS.replace("己", "") + MARKS + PLACEHOLDERS
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(f"[{single}]"), "isolated")
    tokenizer.decoder = decoders.Fuse()
    trainer = trainers.BpeTrainer(
        vocab_size=recipe.size,
        special_tokens=SPECIAL_TOKENS,
        initial_alphabet=alphabet,
        limit_alphabet=len(alphabet),
        max_token_length=4,
        show_progress=False,
    )
    table = str.maketrans(variants)
    sample = targets[:: 1 + len(targets) // _BPE_SENTENCES]
    tokenizer.train_from_iterator((target.translate(table) for target in sample), trainer)
    return Vocabulary(tokenizer, variants)


def _count_characters(texts: Sequence[str]) -> Counter[str]:
    counts = np.bincount(np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32))
    return Counter({chr(code): int(counts[code]) for code in counts.nonzero()[0] if HAN_CHARACTER.match(chr(code))})


def _script_table(in_sources: Counter[str], in_targets: Counter[str]) -> dict[str, str]:
    """OpenCC's simplified form of each character.

    Left out are those that modern Chinese still uses, such as the 乾 of names, and those, such as 勣,
    whose simplified form is too recent for most fonts.
    """
    simplify = OpenCC("t2s").convert
    everyday = max(20, _IN_EVERYDAY_USE * in_targets.total())
    table = {}
    for character in _all_han():
        simplified = simplify(unicodedata.normalize("NFC", character))
        kept = everyday < in_targets[character] and 0.6 < in_targets[character] / (in_sources[character] + 1) < 2
        if simplified != character and "\u4e00" <= simplified <= "\u9fff" and not kept:
            table[character] = simplified
    return table


def _variant_table(
    script: dict[str, str], known: dict[str, int], sources: Sequence[str], targets: Sequence[str]
) -> dict[str, str]:
    """Add rare variants. yitizi also lists characters that only overlap in meaning, so translators have the say.

    A character that still falls outside the vocabulary gets no entry, and passes through as typed.
    """
    rare = {character for character in _all_han() if known.get(script.get(character, character), 0) < _RARE_BELOW}
    translations = defaultdict(list)
    for source, target in zip(sources, targets, strict=True):
        for character in rare.intersection(source):
            translations[character].append(target)

    table = {character: simplified for character, simplified in script.items() if simplified in known}
    for character in sorted(rare - table.keys()):
        readings = {script.get(other, other) for other in yitizi.get(character)} & known.keys() - rare
        seen = translations[character]
        if len(seen) >= 3:
            replaced = sum(character in target for target in seen) < 0.1 * len(seen)
            readings = {one for one in readings if replaced and sum(one in target for target in seen) > 0.4 * len(seen)}
        commonest = max(map(known.__getitem__, readings), default=0)
        readings = {reading for reading in readings if known[reading] > commonest / 10}
        if len(readings) == 1 and not character.encode("gb2312", "ignore"):
            table[character] = readings.pop()
    return {character: table.get(standard, standard) for character, standard in table.items()}


def _all_han() -> Iterator[str]:
    return (chr(code) for block in _HAN_BLOCKS for code in block)
