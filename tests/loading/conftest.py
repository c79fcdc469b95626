import pytest

import gas


@pytest.fixture
def pack(tmp_path, monkeypatch):
    """Writes files, given as text or bytes, into the folder `pack`, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            file = tmp_path / "pack" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return "pack"

    return write


@pytest.fixture
def load(pack):
    return lambda files, **options: gas.load(pack(files), **options)


@pytest.fixture
def problems(load):
    """The lines of the error that loading these files raises, without the folder's name."""

    def listed(files, **options):
        with pytest.raises(gas.ContentError) as caught:
            load(files, **options)
        lines = map(str, caught.value.problems)
        return [line.replace("pack/", "").replace("pack\\", "") for line in lines]

    return listed


@pytest.fixture
def problem(problems):
    def only(files, **options):
        (line,) = problems(files, **options)
        return line

    return only
