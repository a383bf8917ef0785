"""Averages an adapter with one that was trained on from it. The two err on different pairs."""

import argparse
from pathlib import Path

from safetensors.numpy import load_file, save_file

LATER_SHARE = 0.6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("earlier", "later", "out"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    earlier, later = load_file(args.earlier), load_file(args.later)
    blend = {name: (1 - LATER_SHARE) * earlier[name] + LATER_SHARE * later[name] for name in later}
    save_file(blend, args.out)


if __name__ == "__main__":
    main()
