"""A progress bar with the time left, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LEAST_WORK = 2_000  # characters or bytes; less is done before a bar could be read


@contextmanager
def progress_bar(total: int, shown: bool = True) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the amount done."""
    if not (shown and total > _LEAST_WORK and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # The estimate looks only a little way back, so the leap at the start of a resumed job soon stops counting.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, speed_estimate_period=20) as bar:
        task = bar.add_task("Translating", total=total)
        yield lambda done: bar.update(task, completed=done)
