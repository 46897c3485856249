"""Keep the anthology's pieces out of a model's scores."""

from collections.abc import Sequence

from ..core.stages.memory.anthology import ANTHOLOGY_FOLDER, open_anthology
from ..core.stages.memory.candidates import candidates
from ..core.stages.memory.letters import Letters, Stretch
from ..core.stages.memory.selection import selected
from ..engines.folder import BUNDLED


def outside_the_canon(sources: Sequence[str]) -> list[int]:
    """The numbers of the sources, taken as one document, of which the anthology has nothing to serve."""
    anthology = open_anthology(BUNDLED / ANTHOLOGY_FOLDER)
    stretches = (Stretch(number, 0, source) for number, source in enumerate(sources))
    letters = Letters(stretches, anthology.folding, foreign=False)
    known = {
        letters.stretches[letters.stretch_of(letter)].text_number
        for match in selected(candidates(letters, anthology), letters, anthology)
        for letter in range(match.start, match.end)
    }
    return [number for number in range(len(sources)) if number not in known]
