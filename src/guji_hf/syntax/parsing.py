"""Parse many sentences on every core, and keep the result."""

import os
from hashlib import sha256
from pathlib import Path

from datasets import Dataset

from ..core.stages.edges import character_heads, load_parser

_SENTENCES_PER_PROCESS = 5_000


def parsed_heads(texts: list[str], parser: str | Path, cache: Path) -> list[list[int]]:
    """The head of each character of each text. `cache` is a folder that spares a later call the work."""
    key = sha256(load_parser(parser).to_bytes(exclude=["vocab"]) + "\n".join(texts).encode()).hexdigest()[:16]
    processes = min(os.cpu_count() or 1, len(texts) // _SENTENCES_PER_PROCESS)
    cache.mkdir(parents=True, exist_ok=True)
    parsed = Dataset.from_dict({"text": texts}).map(
        _parse,
        input_columns="text",
        fn_kwargs={"parser": parser},
        batched=True,
        remove_columns="text",
        num_proc=processes if processes > 1 else None,
        cache_file_name=str(cache / f"heads-{key}.arrow"),
        new_fingerprint=key,
    )
    return list(parsed["heads"][:])


def _parse(texts: list[str], parser: str | Path) -> dict[str, list[list[int]]]:
    return {"heads": list(map(character_heads, load_parser(parser).pipe(texts, batch_size=64)))}
