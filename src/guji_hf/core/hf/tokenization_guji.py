"""The vocabulary as a transformers tokenizer, for those who use the translator or the classifier alone."""

import re
from pathlib import Path
from typing import Any

from transformers import PreTrainedTokenizer

from ..text.characters import HAN, MARKS
from ..text.vocabulary import END, END_ID, PAD, SPECIAL_TOKENS, UNKNOWN, UNKNOWN_ID, VOCABULARY_FILES, Vocabulary

_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_SPACE_BESIDE_CHINESE = re.compile(rf"(?<=[{HAN}{MARKS}])\s+|(?<!\s)\s+(?=[{HAN}{MARKS}])")


class GujiTokenizer(PreTrainedTokenizer):
    """A source becomes two tags and its characters, and a `text_target` becomes pieces.

    What the vocabulary lacks is spelt in UTF-8 bytes, whose ids follow the model's own.
    Set `genre` to "historical", "non-historical" or "verse" to tell the translator what it reads.
    """

    vocab_files_names = dict(zip(("pieces_file", "variants_file"), VOCABULARY_FILES, strict=True))  # noqa: RUF012
    model_input_names = ["input_ids", "attention_mask"]  # noqa: RUF012

    def __init__(
        self, pieces_file: str, variants_file: str, fullness: int, genre: str = "auto", **options: Any
    ) -> None:
        self.vocabulary = Vocabulary.from_files(Path(pieces_file), Path(variants_file))
        self._tokens = self.vocabulary.tokens + _BYTES
        self._ids = {token: number for number, token in enumerate(self._tokens)}
        self.genre, self.fullness, self._targets = genre, fullness, False
        defaults: dict[str, Any] = {
            "pad_token": PAD,
            "eos_token": END,
            "unk_token": UNKNOWN,
            "split_special_tokens": True,
        }
        defaults["extra_special_tokens"] = SPECIAL_TOKENS[UNKNOWN_ID + 1 :]
        super().__init__(fullness=fullness, genre=genre, **defaults | options)

    @property
    def vocab_size(self) -> int:
        return len(self._tokens)

    def get_vocab(self) -> dict[str, int]:
        return self._ids | self.added_tokens_encoder

    def _switch_to_input_mode(self) -> None:
        self._targets = False

    def _switch_to_target_mode(self) -> None:
        self._targets = True

    def _tokenize(self, text: str, **_: Any) -> list[str]:
        text = self.vocabulary.normalise(_SPACE_BESIDE_CHINESE.sub("", text))
        pieces = (text[slice(*span)] for span in self.vocabulary.tokenizer.encode(text).offsets)
        return [
            token
            for piece in (pieces if self._targets else text)
            for token in ([piece] if piece in self.vocabulary.ids else map(_BYTES.__getitem__, piece.encode()))
        ]

    def _convert_token_to_id(self, token: str) -> int:
        return self._ids.get(token, UNKNOWN_ID)

    def _convert_id_to_token(self, index: int) -> str:
        return self._tokens[index]

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        spelt = (bytes.fromhex(token[3:5]) if token in _BYTES else token.encode() for token in tokens)
        return b"".join(spelt).decode(errors="replace")

    def build_inputs_with_special_tokens(self, ids: list[int], second: list[int] | None = None) -> list[int]:
        tags = [] if self._targets else self.vocabulary.encode_source("", self.genre, self.fullness)[:-1]
        return [*tags, *ids, *(second or ()), END_ID]

    def save_vocabulary(self, save_directory: str, filename_prefix: str | None = None) -> tuple[str, ...]:
        self.vocabulary.save(Path(save_directory))
        return tuple(str(Path(save_directory, name)) for name in VOCABULARY_FILES)
