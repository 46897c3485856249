"""The vocabulary, the parser and the anthology, which a model needs beside its weights and which travel with it."""

import shutil
from os import PathLike
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from transformers import PreTrainedModel

from ..stages.memory.anthology import ANTHOLOGY_FOLDER
from ..text.vocabulary import VOCABULARY_FILES, Vocabulary

PARSER_FOLDER = "parser"
_HUB_OPTIONS = ("revision", "token", "cache_dir", "local_files_only", "force_download")


class ModelWithResources(PreTrainedModel):
    vocabulary: Vocabulary
    parser: Path
    anthology: Path | None = None  # only the whole model has one

    def use(self, vocabulary: Vocabulary, parser: Path, anthology: Path | None = None) -> None:
        self.anthology = anthology
        for module in self.modules():
            if isinstance(module, ModelWithResources):
                module.vocabulary, module.parser = vocabulary, parser

    @classmethod
    def from_pretrained(cls, name: str | PathLike[str], *arguments: Any, **options: Any) -> Any:
        loaded = super().from_pretrained(name, *arguments, **options)
        folder, within = Path(name), Path(options.get("subfolder") or "")
        if not folder.is_dir():
            wanted = [
                (within / file).as_posix()
                for file in (*VOCABULARY_FILES, f"{PARSER_FOLDER}/*", f"{ANTHOLOGY_FOLDER}/*")
            ]
            hub = {key: options[key] for key in _HUB_OPTIONS if key in options}
            folder = Path(snapshot_download(str(name), allow_patterns=wanted, **hub))
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        folder /= within
        anthology = folder / ANTHOLOGY_FOLDER
        model.use(Vocabulary.load(folder), folder / PARSER_FOLDER, anthology if anthology.is_dir() else None)
        return loaded

    def save_pretrained(self, save_directory: str | PathLike[str], *arguments: Any, **options: Any) -> None:
        folder = Path(save_directory)
        folder.mkdir(parents=True, exist_ok=True)
        self.vocabulary.save(folder)
        for name, own in {PARSER_FOLDER: self.parser, ANTHOLOGY_FOLDER: self.anthology}.items():
            if own and (folder / name).resolve() != own.resolve():
                shutil.copytree(own, folder / name, dirs_exist_ok=True, copy_function=shutil.copyfile)
        super().save_pretrained(save_directory, *arguments, **options)
