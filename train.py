"""Train a model: python train.py corpus.path='texts/*.txt' output_dir=runs/mine"""

import sys

from cbow_template.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
