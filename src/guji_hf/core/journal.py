"""Where a job keeps the result of each step, so that a stopped job can go on."""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Journal:
    """This one keeps nothing. A subclass may store each step's result, and return it to a later run."""

    # It is told how many characters of the source are done.
    reach: Callable[[float], None] = staticmethod(lambda _: None)

    def step(self, key: str, kind: Any, work: Callable[[], Result]) -> Result:
        """`key` names the step within one job, and `kind` is the type of its result. Threads call this at once."""
        return work()
