"""Print the anthology's key for each sentence given, and the lines that already have any of it."""

import sys

from guji_hf.core.stages.memory.anthology import open_anthology
from guji_hf.engines.folder import BUNDLED

if __name__ == "__main__":
    anthology = open_anthology(BUNDLED / "anthology")
    for sentence in sys.argv[1:]:
        print(anthology.key(sentence))
        for file, line, entry in anthology.find(sentence):
            print(f"  {file}:{line}: {entry.work}: {entry.text}")
