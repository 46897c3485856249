"""`guji train` for a launcher: accelerate launch scripts/train.py PART [RECIPE] [OPTIONS]"""

import sys

from guji_hf.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
