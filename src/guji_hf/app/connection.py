"""Stop the work for a client that has gone."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from starlette.requests import Request

from ..core.errors import GujiError
from ..core.journal import Journal, Result


class _Stoppable(Journal):
    gone = False

    def step(self, key: str, kind: Any, work: Callable[[], Result]) -> Result:
        if self.gone:
            raise GujiError("The connection was closed. Ask again.")
        return work()


@asynccontextmanager
async def while_connected(request: Request) -> AsyncIterator[Journal]:
    """Yield a journal that starts no step once the client has gone. The request's body must have been read."""
    journal = _Stoppable()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        journal.gone = True

    watcher = asyncio.create_task(watch())
    try:
        yield journal
    finally:
        watcher.cancel()
