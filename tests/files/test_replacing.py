import os
import tempfile

import pytest

from helpers.files.replacing import replace_files


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (PermissionError(13, "Denied"), "last cannot be written"),
        (KeyboardInterrupt("stop"), "stop"),
    ],
)
def test_files_are_replaced_together_or_not_at_all(tmp_path, monkeypatch, error, message):
    first, fresh, last = (tmp_path / name for name in ("first", "fresh", "last"))
    replace_files({first: b"old", last: b"old"})
    replace = os.replace

    def locked(source, target):
        if target == last:
            raise error
        replace(source, target)

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises((OSError, KeyboardInterrupt), match=message):
        replace_files({first: b"new", fresh: b"new", last: b"new"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "first": b"old",
        "last": b"old",
    }


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and permissions")
def test_links_and_permissions_stay(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to("real")
    replace_files({link: b"new"})
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)


def test_a_read_only_folder_is_named_as_the_cause(tmp_path, monkeypatch):
    def refuse(*_, **__):  # Real permissions would not stop an administrator's test run.
        raise PermissionError(13, "Permission denied")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "mkdtemp", refuse)
    with pytest.raises(OSError, match=r"a\.csv cannot be written \(the folder out is read-only\)"):
        replace_files({tmp_path / "out" / "a.csv": b"new"})


def test_a_read_only_file_is_left_alone(tmp_path, monkeypatch):
    (tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(OSError, match="it is read-only"):
        replace_files({tmp_path / "a": b"new"})
    assert (tmp_path / "a").read_bytes() == b"old"
