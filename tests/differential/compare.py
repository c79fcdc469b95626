"""Saying where two pieces of plain data differ."""


def differences(left, right, path=""):
    if isinstance(left, dict) and isinstance(right, dict):
        keys = sorted(left.keys() | right.keys())
        pairs = [(left.get(key), right.get(key), f"{path}.{key}") for key in keys]
    elif isinstance(left, list | tuple) and type(left) is type(right) and len(left) == len(right):
        pairs = [(*each, f"{path}[{n}]") for n, each in enumerate(zip(left, right, strict=True))]
    else:
        return [] if left == right else [f"{path}: {left!s:.300} != {right!s:.300}"]
    return [each for pair in pairs for each in differences(*pair)]


def assert_same(left, right):
    assert left == right, "\n".join(differences(left, right)[:8])
