"""Translate a folder of books into a folder, in one process or shared among several."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import GujiError
from ..core.overwriting import protecting
from ..documents.book import Book
from ..documents.formats import EXTENSIONS, NOT_WRITTEN, READABLE, is_book, output_format
from .bar import progress_bar
from .book import Job, Summary
from .output import check_output
from .progress import journal_path
from .receipts import TRANSLATE, receipts_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shard:
    """This process's place among those that share a job."""

    index: int = 0
    count: int = 1
    wait_for_all: Callable[[], None] = lambda: None


def translate_folder(
    job: Job, folder: Path, output: Path | None, asked: str | None, open_book: Callable[[Path], Book], shard: Shard
) -> Summary:
    """A file that cannot be read does not hold up the others, but the job then ends with an error."""
    if output is None or output.is_file():
        raise GujiError(f"{folder} is a folder. Name a folder for the translations with --output.")
    if folder.resolve().is_relative_to(output.resolve()):
        raise GujiError(f"The output {output} holds the input, which could be overwritten. Name another folder.")
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not (file.parent.resolve().is_relative_to(output.resolve()) and _was_written(file))
        if not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)  # hidden, or Word's lock
    ]
    books = list(filter(is_book, files))
    if not books:
        raise GujiError(f"{folder} has no file that ends in {', '.join(READABLE)}.")
    names = _output_names([file.relative_to(folder) for file in books], asked)
    targets = {file: output / name for file, name in zip(books, names, strict=True)}
    sizes = _share(books, shard)
    with protecting(*books):
        for target in (targets[file] for file in sizes if targets[file].exists()):
            check_output(target, TRANSLATE)
        shard.wait_for_all()  # no process starts unless all may
        for file in (file for file in files if file not in targets and not shard.index):
            log.warning("guji: skipped %s, which is not a kind of file that can be translated.", file)
        total, unread = _translate_each(job, sizes, targets, asked, open_book)
    shard.wait_for_all()
    if unread:
        raise GujiError(
            f"{unread} of {len(sizes)} files could not be read. The others are done: "
            "mend these and run the same command again, or translate each alone."
        )
    for file in sizes:
        journal_path(targets[file]).unlink(missing_ok=True)
    return total


def _was_written(file: Path) -> bool:
    """Whether a file in the output folder is an earlier translation, changed or not. Any other is a source."""
    return any(command == TRANSLATE for command, _ in receipts_of(file))


def _translate_each(
    job: Job,
    sizes: Mapping[Path, int],
    targets: Mapping[Path, Path],
    asked: str | None,
    open_book: Callable[[Path], Book],
) -> tuple[Summary, int]:
    """Return also how many files could not be read."""
    total, unread, done = Summary(), 0, 0
    with progress_bar(sum(sizes.values())) as advance:
        for file, size in sizes.items():
            try:
                book = open_book(file)
            except (GujiError, OSError) as error:
                log.error("guji: %s", error)
                unread += 1
            else:
                target = targets[file]
                target.parent.mkdir(parents=True, exist_ok=True)
                report = _scaled(advance, done, size / max(1, book.characters))
                summary = job.run(book, output_format(book, asked, target), target, report, remember=True)
                log.info("guji: %s: %s.", target, summary)
                total += summary
            done += size
    return total, unread


def _scaled(advance: Callable[[float], None], start: int, scale: float) -> Callable[[float], None]:
    return lambda characters: advance(start + scale * characters)


def _output_names(files: Sequence[Path], asked: str | None) -> list[Path]:
    """A format that is only read becomes text. Where two books would get one name, each keeps its old extension too."""
    extensions = [EXTENSIONS[asked] if asked else ".txt" * (file.suffix.lower() in NOT_WRITTEN) for file in files]
    taken = Counter(str(file.with_suffix("")).casefold() for file in files) + Counter(
        str(file).casefold() for file in files
    )
    stems = (file.with_suffix("") if taken[str(file.with_suffix("")).casefold()] == 1 else file for file in files)
    return [
        stem.with_name(stem.name + extension) if extension else file
        for file, stem, extension in zip(files, stems, extensions, strict=True)
    ]


def _share(books: Sequence[Path], shard: Shard) -> dict[Path, int]:
    """This process's books and their sizes. The largest book goes to whoever has least."""
    sizes, loads, own = {file: file.stat().st_size for file in books}, [0] * shard.count, set()
    for file in sorted(books, key=sizes.__getitem__, reverse=True):
        taker = loads.index(min(loads))
        loads[taker] += sizes[file]
        own |= {file} if taker == shard.index else set()
    return {file: size for file, size in sizes.items() if file in own}
