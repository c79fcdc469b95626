"""`python -m tests.model.shrink SEED` cuts a match that fails down to what makes it fail."""

import copy
import functools
import logging
import operator
import sys
import tempfile
from pathlib import Path

from gas import limits
from tests.model.match import Match, play_seed
from tests.model.observed import WORLDS

REMOVABLE = [("steps",), ("pack", "actors", "unit", "abilities"), ("pack", "effects")]
REMOVABLE += [("pack", "abilities")]


def failure(case, save_file, kinds=WORLDS):
    """The error that a case ends with, if any."""
    try:
        match = Match(case["pack"], case["listener"], save_file, kinds, orders=1)
        for step in case["steps"]:
            match.play(step)
    except Exception as error:
        return error


def parts(data, path=()):
    """The path of everything in a list or a table, outermost and last first."""
    if isinstance(data, dict | list | tuple):
        keys = list(data if isinstance(data, dict) else range(len(data)))[::-1]
        yield from [
            (*path, key) for key in keys if not isinstance(data, tuple) and key != "duration"
        ]
        for key in keys:
            yield from parts(data[key], (*path, key))


def found(data, path):
    return functools.reduce(operator.getitem, path, data)


def without(case, path):
    case = copy.deepcopy(case)
    del found(case, path[:-1])[path[-1]]
    return case


def shrink(case, save_file):
    wanted, size = type(failure(case, save_file)), None
    kinds = next(([kind] for kind in WORLDS if failure(case, save_file, [kind])), WORLDS)
    while size != (size := len(str(case))):
        for root in REMOVABLE:
            for path in list(parts(found(case, root), root)):
                try:
                    smaller = without(case, path)
                except (LookupError, TypeError):  # It went with something else.
                    continue
                if type(failure(smaller, save_file, kinds)) is wanted:
                    case = smaller
    return case


def main(seed, save_file):
    try:
        play_seed(seed, save_file)
    except Exception as error:
        case = shrink(error.case, save_file)
        for section in ("effects", "abilities"):
            for name, written in case["pack"][section].items():
                print(name, written)
        print(case["pack"]["actors"], "listener:", case["listener"])
        print(*case["steps"], failure(case, save_file), sep="\n")


if __name__ == "__main__":
    logging.disable()
    limits.STEPS = 5000  # Rules that run away need not be followed far.
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]), Path(folder) / "world.save")
