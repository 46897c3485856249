"""`guji app`"""

from typing import Annotated

from typer import Option

from ..core.errors import GujiError, needs_extra
from . import options


def app(
    port: Annotated[int | None, Option(min=1, max=65535, help="Default: the first free one from 7860.")] = None,
    model: options.Model = None,
) -> None:
    """Serve the reader on 127.0.0.1, for this computer alone."""
    with needs_extra("app"):
        from ..app.reader import launch

    try:
        blocks = launch(model, server_name="127.0.0.1", server_port=port, quiet=True, prevent_thread_lock=True)
    except OSError as error:
        raise GujiError(f"Cannot listen on port {port or 7860}. Choose another with --port.") from error
    print(f"请在浏览器中打开 Open in a browser: {blocks.local_url}", flush=True)
    blocks.block_thread()
