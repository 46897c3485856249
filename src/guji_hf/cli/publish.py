"""`guji publish`"""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from ..core.errors import needs_extra
from . import options

Kind = StrEnum("Kind", ["model", "dataset", "space"])


def publish(
    repo_id: Annotated[str, Argument(help="ACCOUNT/NAME, for the model, the dataset and the Space alike.")],
    only: Annotated[list[Kind] | None, Option(help="Upload only this. It may be given more than once.")] = None,
    public: Annotated[bool, Option("--public", help="Let everyone see it. The default is private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Build everything and list it, but send nothing.")] = False,
    model: options.Model = None,
    corpus: options.Corpus = options.CORPUS,
) -> None:
    """Upload the model, the prepared dataset and the reader's Space to the Hugging Face Hub."""
    with needs_extra("train"):
        from ..hub.publish import publish

        kinds = [kind.value for kind in only or ()]
        for line in publish(repo_id, kinds, model, corpus, public=public, dry_run=dry_run):
            print(line, flush=True)
