import errno
import json
import os

import pytest

import gas
from gas.state import files
from tests.state.game import CONTENT, fight


@pytest.fixture
def saved(tmp_path):
    fight()[0].save(tmp_path / "slot.save")
    return tmp_path / "slot.save"


def refusal(path):
    with pytest.raises(gas.GasError) as error:
        gas.World.load(path, CONTENT)
    return str(error.value)


def test_a_file_cut_anywhere_says_so(saved):
    whole = saved.read_bytes().rstrip()
    for length in (*range(40), *range(40, len(whole), 37), *range(len(whole) - 50, len(whole))):
        saved.write_bytes(whole[:length])
        assert "cut short" in refusal(saved)


@pytest.mark.parametrize(
    "old, new, cause",
    [
        (b'"Mana":70.0', b'"Mana":99.0', "is damaged: it has changed since it was written"),
        (b'"Mana":70.0', b'"Mana":\xff\x00.0', "is damaged: it is not valid JSON at character"),
        (b'"format": 2', b'"format": 3', "has format 3, which is newer"),
        (b'"format": 2', b'"format": "1"', "is damaged: its format is '1'"),
        (b'"gas": "world"', b'"gas": "replay"', "is not a saved world; it holds a saved replay"),
        (b'{"gas"', b"\x80\x04\x95", "is not a saved world"),
        (b'"world":{', b'"world":' + b"[" * 100_000, "is damaged"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_the_cause(saved, old, new, cause):
    saved.write_bytes(saved.read_bytes().replace(old, new))
    assert f"{saved} {cause}" in refusal(saved)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_laid_out_again_still_opens(saved, encoding):
    text = json.dumps(json.loads(saved.read_text()), indent=2).replace("\n", "\r\n")
    saved.write_bytes(text.encode(encoding))
    assert gas.World.load(saved, CONTENT).checksum() == fight()[0].checksum()


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_leaves_the_old_save_and_nothing_else(saved, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(gas.GasError, match="cannot write .*slot.save: No space left on device"):
        gas.World(CONTENT).save(saved)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_saving_again_keeps_links_and_permissions(saved):
    link = saved.with_name("latest")
    link.symlink_to(saved)
    saved.chmod(0o600)
    gas.World(CONTENT, seed="again").save(link)
    assert link.is_symlink() and saved.stat().st_mode & 0o777 == 0o600
    assert gas.World.load(saved, CONTENT).seed == "again"


def test_what_is_not_a_file_is_refused(tmp_path):
    world = gas.World(CONTENT)
    assert "No such file" in refusal(tmp_path / "none")
    assert "it is a folder" in refusal(tmp_path)
    assert "expected the path of a file" in refusal(world.to_data())
    for path, cause in [
        (tmp_path, "a folder"),
        (tmp_path / "no" / "a", "does not exist"),
        (3, "the path"),
    ]:
        with pytest.raises(gas.GasError, match=cause):
            world.save(path)


def test_a_file_past_the_limit_is_neither_written_nor_read(saved, monkeypatch):
    monkeypatch.setattr(gas.limits, "SAVE_BYTES", 1000)
    assert "may be at most" in refusal(saved)
    with pytest.raises(gas.GasError, match="may be at most"):
        fight()[0].save(saved)


def test_damaged_data_is_refused_with_its_place():
    data = fight()[0].to_data()
    data["world"]["actors"][1]["effects"][0]["stacks"] = "many"
    with pytest.raises(gas.GasError, match=r"world.actors\[1\].effects\[0\].stacks: expected a"):
        gas.World.from_data(data, CONTENT)


def test_a_file_too_big_for_memory_says_so(saved, monkeypatch):
    def exhausted(text):
        raise MemoryError

    monkeypatch.setattr(json, "loads", exhausted)
    assert refusal(saved).endswith("slot.save: there is not enough memory")


@pytest.mark.parametrize("junk", ["[],", "{},", "0,", '"ab",', "["])
def test_a_large_file_of_junk_is_refused_before_it_is_parsed(tmp_path, monkeypatch, junk):
    body = '"world":[' + junk * (9_000_000 // len(junk)) + "0]"
    path = tmp_path / "junk.save"
    path.write_text(f'{{"gas": "world", "format": 2,\n{body},\n"digest": "00"}}\n')
    monkeypatch.delattr("json.loads")
    assert "is damaged" in refusal(path)


def test_a_large_file_of_brackets_is_refused_even_with_the_right_digest(tmp_path, monkeypatch):
    monkeypatch.setattr("gas.state.files._LARGE", 1000)
    files.write(tmp_path / "junk.save", files.heading("world") | {"world": [[]] * 1000})
    assert "more lists and tables than a world can" in refusal(tmp_path / "junk.save")


def test_a_large_save_opens_with_either_line_ending(saved, monkeypatch):
    monkeypatch.setattr("gas.state.files._LARGE", 100)
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n"))
    assert gas.World.load(saved, CONTENT)[1]["Mana"] == 70


def test_a_save_never_replaces_a_file_of_another_kind(tmp_path):
    (path := tmp_path / "rules.toml").write_text("[tags]")
    with pytest.raises(gas.GasError, match="is not a saved world"):
        fight()[0].save(path)
    assert path.read_text() == "[tags]"
