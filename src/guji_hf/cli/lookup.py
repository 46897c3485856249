"""`guji lookup`"""

from typing import Annotated

from typer import Argument, Option

from ..core.options import Script


def lookup(
    word: Annotated[str, Argument(help="A character or a word, in either script.")],
    script: Annotated[Script, Option(help="The script of the senses.")] = "simplified",
) -> None:
    """Print a word's senses and readings, from the bundled dictionary, which is model-written."""
    from ..study.lookup import entry_text

    print(entry_text(word, script == "traditional"), end="")
