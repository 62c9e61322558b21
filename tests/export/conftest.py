import pytest

from helpers.export.command import main


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my 报告"
    (folder / "notebooks").mkdir(parents=True)
    (folder / "notebooks/report.toml").write_text("", encoding="utf-8")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def whole(tmp_path, monkeypatch):
    assert main(["new", str(tmp_path / "whole")]) == 0
    monkeypatch.chdir(tmp_path / "whole")
