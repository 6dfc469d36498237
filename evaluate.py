"""Score or query a run: python evaluate.py checkpoint=runs/mine [query='was founded by']"""

import sys

from cbow_template.cli.main import main

if __name__ == "__main__":
    main(["evaluate", *sys.argv[1:]])
