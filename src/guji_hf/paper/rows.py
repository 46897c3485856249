"""A row of the results."""

from dataclasses import dataclass, field
from typing import Any

from .bootstrap import Score

NOT_RUN = "not run"


@dataclass(frozen=True)
class Result:
    variant: str
    paper: Any  # None where the paper gives no figure
    settings: dict[str, Any]
    ours: Any = None  # None until the variant is run
    details: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        ours = {"ours": self.ours}
        if isinstance(self.ours, Score):
            ours = {"ours": round(self.ours.value, 2), "interval": self.ours.interval}
        status = NOT_RUN if self.ours is None else "measured"
        return {
            "arm": self.variant,
            "paper": self.paper,
            **ours,
            "status": status,
            **self.details,
            "settings": self.settings,
        }


Tables = dict[str, list[Result]]
