"""What a program pays for by importing."""

import subprocess
import sys

import pytest

import gas


def test_the_engine_is_imported_only_once_it_is_used():
    program = (
        "import sys, gas.cli, gas.limits; print('gas.engine' in sys.modules);"
        "from gas import *; print(World.__name__, 'loads' in dir(gas))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["False", "World", "True"]


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="module 'gas' has no attribute 'Wrold'"):
        gas.Wrold  # noqa: B018


def test_a_bare_import_reaches_the_modules_of_the_library():
    program = "import gas; print(gas.definitions.Modifier.__name__, gas.limits.STEPS > 0)"
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["Modifier", "True"]
