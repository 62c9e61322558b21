"""Titles, language, a school's template, the export menu, and other systems by imitation."""

import asyncio
import mimetypes
from io import BytesIO
from pathlib import Path

import docx
import nbconvert
import pypandoc
import pytest
from docx.shared import Cm, Pt
from projects import add_notebook, page, pdf_text, squeezed
from pypdf import PdfReader

from helpers.export.command import main
from helpers.figures import style


def choose(settings):
    Path("notebooks/report.toml").write_text(settings, encoding="utf-8")


@pytest.mark.skipif(len(style.installed_fonts()) < 2, reason="no Chinese font is installed")
@pytest.mark.parametrize("length", [14, 15, 16])
def test_in_chinese(project, length):
    title = ("机器学习课程设计" * 2)[:length]
    choose(f"language = 'zh'\niris_title = '{title}'")
    add_notebook("1.ipynb", "md:# 结论")
    assert main(["build", "--no-run", "--part", "iris", "--appendix"]) == 0
    for text in (page("report/report-iris.html").text, pdf_text("report/report-iris.pdf")):
        assert all(word in squeezed(text) for word in (title, "目录", "附录", "年", "课程报告"))
        assert "Contents" not in text
    cover = PdfReader("report/report-iris.pdf").pages[0].extract_text()
    assert min(len(line.strip()) for line in cover.splitlines() if line.strip()) > 1


def test_a_schools_template(project, capsys):
    school = docx.Document()
    school.styles["Heading 1"].font.name = "Garamond"
    school.sections[0].left_margin = school.sections[0].right_margin = Cm(4)
    school.add_paragraph("Instructions that must not be handed in")
    school.save("notebooks/school.docx")
    add_notebook("1.ipynb", "md:# One\n| a |\n|--|\n| 1 |", "x = 1")
    choose("word_template = 'school.docx'")
    assert main(["build", "--no-run", "--format", "docx"]) == 0
    document = docx.Document("report/report.docx")
    assert document.styles["Heading 1"].font.name == "Garamond"
    assert document.styles["Source Code"].font.size == Pt(6)
    assert "Instructions" not in document.element.xml
    choose("word_template = 'report.toml'")
    assert main(["build", "--format", "docx"]) == 1
    printed = capsys.readouterr()
    assert "no .docx file" in printed.err
    assert "[1/1]" not in printed.out


@pytest.mark.parametrize("kind", ["pdf", "html", "docx"])
def test_the_export_menu(whole, kind):
    choose("author = 'A. Student'")
    assert f"report-{kind}" in nbconvert.get_export_names()
    exporter = nbconvert.get_exporter(f"report-{kind}")()
    content, resources = exporter.from_filename("notebooks/05_kmeans.ipynb")
    assert resources["output_extension"] == f".{kind}"
    if kind == "docx":
        content = "".join(p.text for p in docx.Document(BytesIO(content)).paragraphs)
    elif kind == "pdf":
        content = pdf_text(BytesIO(content))
    assert all(
        squeezed(words) in squeezed(content) for words in ("A. Student", "Figure 5.1", "chapter 4")
    )
    assert "Previous:" not in content


def test_a_new_project_says_how_to_use_it(whole):
    assert "course-report build" in Path("README.md").read_text(encoding="utf-8")


def test_as_on_windows(project, monkeypatch):
    Path("notebooks/a.svg").write_bytes(
        b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    )
    add_notebook("1.ipynb", "md:![a](a.svg)\n```python\n" + "x = 1\n" * 50 + "```")
    convert, write = pypandoc.convert_text, Path.write_text

    def with_native_line_ends(text, to, source, arguments, **options):
        return convert(text, to, source, ["--eol=crlf", *arguments], **options)

    monkeypatch.setattr(pypandoc, "convert_text", with_native_line_ends)
    monkeypatch.setattr(Path, "write_text", lambda *a, **k: write(*a, **k, newline="\r\n"))
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: ("text/plain", None))
    assert main(["build", "--no-run"]) == 0
    assert len(PdfReader("report/report.pdf").pages) == 3
    assert page().select_one("main img")["src"].startswith("data:image/svg+xml")


def test_a_build_avoids_the_default_loop_which_zmq_cannot_use_on_windows(project, monkeypatch):
    class LoopWithoutReaders(asyncio.SelectorEventLoop):
        add_reader = None

    for module in (asyncio, asyncio.events):
        monkeypatch.setattr(module, "new_event_loop", LoopWithoutReaders)
    add_notebook("1.ipynb", "6 * 7")
    assert main(["build", "--format", "html"]) == 0
    assert "42" in page().select_one("main").text


def test_a_pandoc_that_cannot_run_is_found_first(project, monkeypatch, capsys, tmp_path):
    (tmp_path / "pandoc").write_bytes(b"\xcf\xfa\xed\xfe for another processor")
    (tmp_path / "pandoc").chmod(0o755)
    monkeypatch.setattr(pypandoc, "get_pandoc_path", lambda: str(tmp_path / "pandoc"))
    add_notebook("1.ipynb", "1 + 1")
    assert main(["build"]) == 1
    printed = capsys.readouterr()
    assert "brew install pandoc" in printed.err
    assert printed.out == ""
