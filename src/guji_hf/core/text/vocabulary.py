"""One vocabulary for both sides: the source is read as characters, the target as BPE pieces or characters."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tokenizers import Tokenizer

from ..storage import write_json

PAD, END, UNKNOWN, START = "<pad>", "</s>", "<unk>", "<s>"
PAD_ID, END_ID, UNKNOWN_ID, START_ID = range(4)
# Every source starts with one genre tag and one fullness tag.
GENRE_TAGS = {genre: f"<{genre}>" for genre in ("auto", "historical", "non-historical", "verse")}
FULLNESS_TAGS = [f"<fullness-{level}>" for level in range(6)]  # from the tersest targets to the fullest
TAG_COUNT = 2
SPECIAL_TOKENS = [PAD, END, UNKNOWN, START, *GENRE_TAGS.values(), *FULLNESS_TAGS]
NEVER_WRITTEN = [number for number in range(len(SPECIAL_TOKENS)) if number != END_ID]

VOCABULARY_FILES = _TOKENIZER_FILE, _VARIANTS_FILE = "tokenizer.json", "variants.json"


class Vocabulary:
    """A `tokenizers.Tokenizer`, and the table that maps traditional and variant characters onto it."""

    def __init__(self, tokenizer: Tokenizer, variants: Mapping[str, str]) -> None:
        tokenizer.encode_special_tokens = True  # "</s>" in a text is four characters, not the end
        self.tokenizer = tokenizer
        self.variants = dict(variants)
        self.ids: dict[str, int] = tokenizer.get_vocab()
        self.tokens = sorted(self.ids, key=self.ids.__getitem__)
        self._variant_table = str.maketrans(self.variants)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls.from_files(folder / _TOKENIZER_FILE, folder / _VARIANTS_FILE)

    @classmethod
    def from_files(cls, tokenizer: Path, variants: Path) -> "Vocabulary":
        return cls(Tokenizer.from_buffer(tokenizer.read_bytes()), json.loads(variants.read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _TOKENIZER_FILE).write_bytes(self.tokenizer.to_str().encode())
        write_json(folder / _VARIANTS_FILE, self.variants)

    def of_characters(self) -> "Vocabulary":
        """The same without its longer pieces, so that targets too are read as characters."""
        settings = json.loads(self.tokenizer.to_str())
        kept = [token for token in self.tokens if len(token) == 1 or token in SPECIAL_TOKENS]
        settings["model"] |= {"vocab": {token: number for number, token in enumerate(kept)}, "merges": []}
        return Vocabulary(Tokenizer.from_str(json.dumps(settings)), self.variants)

    def __len__(self) -> int:
        return len(self.tokens)

    def normalise(self, text: str) -> str:
        """Write each character in its standard simplified form. The length does not change."""
        return text.translate(self._variant_table)

    def encode_characters(self, text: str) -> list[int]:
        return [self.ids.get(character, UNKNOWN_ID) for character in text]

    def encode_source(self, text: str, genre: str, fullness: int) -> list[int]:
        return [self.ids[GENRE_TAGS[genre]], self.ids[FULLNESS_TAGS[fullness]], *self.encode_characters(text), END_ID]

    def encode_targets(self, texts: Sequence[str]) -> list[list[int]]:
        return [[*encoding.ids, END_ID] for encoding in self.tokenizer.encode_batch_fast(texts)]

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self.tokens[token] for token in ids if token >= len(SPECIAL_TOKENS))
