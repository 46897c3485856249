"""`guji translate` for a library, shared among processes: accelerate launch scripts/translate.py -i BOOKS -o OUT"""

import sys
from datetime import timedelta

import torch
from accelerate import PartialState

from guji_hf.cli import main
from guji_hf.jobs.folder import Shard

if __name__ == "__main__":
    # One process may wait long for another that has the last large book.
    state = PartialState(cpu=not torch.cuda.is_available(), timeout=timedelta(days=7))
    try:
        main(
            ["translate", *sys.argv[1:]], shard=Shard(state.process_index, state.num_processes, state.wait_for_everyone)
        )
    finally:
        state.destroy_process_group()
