"""`guji export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..core.errors import needs_extra
from ..core.overwriting import protecting
from . import options


def export(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    model: options.Model = None,
    force: options.Force = False,
) -> None:
    """Write the two-stage model as a Hub repository, which transformers loads without guji-hf."""
    with needs_extra("hf"), protecting(force=force):
        from ..engines.model import open_model
        from ..hub.export import export

        export(open_model(model), folder)
