"""The command, on small projects made here and on the report's stored outputs."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from projects import add_notebook, page, pdf_text, snapshot, squeezed
from pypdf import PdfReader

from helpers.export.command import main
from helpers.figures import style

SIGNS = '<b> & "q" #1 $x$ a_b_ \\n *c* -- ~'
PREDICT = "import helpers\nhelpers.write_predictions([{}], '../report/predictions.csv');"


def test_text_comes_out_as_written(project):
    Path("notebooks/report.toml").write_text(f"title = 'T {SIGNS}'", encoding="utf-8")
    add_notebook(
        "01_signs.ipynb",
        "md:# One\nA formula: $\\frac{a}{b} < 1$\n\\begin{align}x &= 1\\end{align}\n- item",
        "import pandas as pd\nfrom helpers import figures\nfrom helpers.notebook import *\n"
        f"set_up()\nsigns = {SIGNS!r}\npd.DataFrame({{'H ' + signs: ['V ' + signs]}})",
        "say(f'S {code(signs)}')",
        "figure, (ax,) = figures.panels()\nax.barh(['L ' + signs], [1])\n"
        "show(figure, 'F ' + signs, '')",
    )
    sources = snapshot()
    assert main(["build", "--author", f"A {SIGNS}"]) == 0
    assert sources.items() <= snapshot().items()
    html, pdf = page(), squeezed(pdf_text())
    for prefix in "TAHVSF":
        assert f"{prefix} {SIGNS}" in html.main.text
    for prefix in "TAHVSLF":
        assert squeezed(f"{prefix} {SIGNS}") in pdf
    assert len(html.select("math")) == 2
    assert "say(" not in html.main.text
    assert html.select_one("main img")["src"].startswith("data:image/svg+xml")


def test_nothing_is_loaded_or_run_from_a_notebook(project):
    add_notebook(
        "1.ipynb",
        "md:# T\n<script>alert(1)</script>\n\n"
        '<img src="https://example.com/a.png"> [gone](other.ipynb)',
    )
    assert main(["build", "--no-run"]) == 0
    assert not page().select("main script, main img, main a[href$='ipynb']")


def test_wide_tables_and_long_lines_lose_nothing(project):
    add_notebook(
        "1.ipynb",
        "import pandas as pd\nprint('q' * 300)\n"
        "pd.DataFrame([{f'column_{i}': 1e6 + i for i in range(20)}])",
    )
    assert main(["build", "--format", "pdf", "--no-code"]) == 0
    assert not Path("report/report.html").exists()
    assert squeezed(pdf_text()).count("q") == 300
    assert max(map(len, pdf_text().splitlines()[3:])) < 300
    assert pdf_text().count("column_") == 20


@pytest.mark.skipif(len(style.installed_fonts()) < 2, reason="no Chinese font is installed")
def test_chinese(project):
    figure = (
        "from helpers.notebook import *\nimport matplotlib.pyplot as plt\n"
        "set_up()\nfigure, ax = plt.subplots()\n"
        "ax.set_xlabel('花瓣')\nshow(figure, 't', 'a')"
    )
    add_notebook("1.ipynb", "md:# 结论", figure)
    assert main(["build", "--author", "作者", "--no-code"]) == 0
    assert all(word in squeezed(pdf_text()) for word in ("结论", "作者", "花瓣"))


@pytest.mark.parametrize(
    "cell",
    [
        "md:a \U00103456",
        "import matplotlib.pyplot as plt\nplt.rc('svg', fonttype='none')\n"
        "plt.title(chr(0x103456));",
        "import matplotlib.pyplot as plt\nplt.title(chr(0x103456));",
    ],
)
def test_a_missing_glyph_stops_the_pdf(project, capsys, cell):
    add_notebook("1.ipynb", cell)
    assert main(["build"]) == 1
    assert re.search(r"U\+103456.*Install", capsys.readouterr().err)
    assert not Path("report").exists()


def test_a_failing_cell_leaves_the_last_report(project, capsys):
    add_notebook("01_a.ipynb", PREDICT.format(1))
    assert main(["build", "--format", "html"]) == 0
    assert Path("report/predictions.csv").read_bytes() == b"Income\n1\n"
    add_notebook("01_a.ipynb", PREDICT.format(0))
    add_notebook("02_b.ipynb", "md:text", "1 / 0")
    before = snapshot()
    assert main(["build"]) == 1
    message = capsys.readouterr().err
    assert re.search(r"02_b.ipynb failed in cell 2:\s+1 / 0\s+ZeroDivisionError", message)
    assert "Traceback" not in message
    assert snapshot() == before


def test_our_chapters_run_side_by_side_and_a_reader_s_own_in_turn(project, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    meet = (
        "import os, time\nopen('{}', 'w').close()\n"
        "assert any(os.path.exists('{}') or time.sleep(0.1) for _ in range(600))"
    )
    add_notebook("01_adult_eda.ipynb", meet.format("one", "three"))
    add_notebook("03_knn.ipynb", meet.format("three", "one"))
    add_notebook("09_mine.ipynb", "import time\ntime.sleep(2)\nleft_open = open('nine', 'w')")
    add_notebook("10_mine.ipynb", "import os\nassert {'one', 'nine'} <= set(os.listdir())")
    assert main(["build", "--format", "html"]) == 0


def test_a_failure_stops_the_chapter_beside_it(project, capsys, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    add_notebook("00_overview.ipynb", "import time\ntime.sleep(120)\nopen('finished', 'w')")
    add_notebook("03_knn.ipynb", "1 / 0")
    assert main(["build"]) == 1
    assert "03_knn.ipynb failed in cell 1" in capsys.readouterr().err
    assert not Path("notebooks/finished").exists()


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_leaves_the_last_report(project, tmp_path):
    add_notebook(
        "1.ipynb",
        PREDICT.format(0),
        "import time\nopen('../../started', 'w').close()\ntime.sleep(600)",
    )
    before = snapshot()
    build = subprocess.Popen(
        [sys.executable, "-m", "helpers.export.command", "build"],
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    while not (tmp_path / "started").exists() and build.poll() is None:
        time.sleep(0.1)
    build.send_signal(signal.SIGINT)
    assert (
        build.communicate(timeout=120)[1].strip()
        == "course-report: stopped. The previous files are unchanged."
    )
    assert build.returncode == 130
    assert snapshot() == before


def test_a_file_that_cannot_be_replaced(project, capsys):
    add_notebook("1.ipynb", "md:text")
    Path("report/report.pdf").mkdir(parents=True)
    assert main(["build", "--no-run"]) == 1
    assert "report.pdf cannot be written" in capsys.readouterr().err
    assert not Path("report/report.html").exists()


def test_new_refuses_to_overwrite(whole, capsys):
    before = snapshot()
    assert main(["new", "."]) == 1
    assert "exists already" in capsys.readouterr().err
    assert snapshot() == before


@pytest.mark.parametrize(
    ("part", "chapters", "foreign"),
    [("adult", 5, r"(?i)iris|flower"), ("iris", 4, r"(?i)adult|census")],
)
def test_each_part_is_a_whole_report(whole, part, chapters, foreign):
    add_notebook("10_mine.ipynb", "md:# Mine")
    assert (
        main(["build", "--no-run", "--part", part, "--out", "out", "--no-code", "--appendix"]) == 0
    )
    html = page(f"out/report-{part}.html")
    assert [h["data-number"] for h in html.select("h1[data-number]")] == [
        str(n + 1) for n in range(chapters)
    ]
    assert all(
        word in html.main.text for word in ("Abstract", "Keywords", "Conclusions", "References")
    )
    assert not re.search(foreign, html.main.text)
    prose = html.main.text.split("Appendix:")[0]
    assert not re.search(
        r"separate chapter|companion|listing|report\.toml|\bcell\b|paste|argument", prose
    )
    assert len(re.findall("comma-separated", prose)) == (2 if part == "adult" else 1)
    cited = {link["href"][1:] for link in html.select("p a[href^='#'], li a[href^='#']")}
    for item in html.select("main table, main figure"):
        assert item.has_attr("data-continued") or item["id"] in cited
    assert all(image.find_parent("figure") for image in html.select("main img"))
    files = [heading["id"].removeprefix("source-") for heading in html.select("h2[id^=source-]")]
    assert files == ["preparing", "knn" if part == "adult" else "kmeans", "tree"]
    assert len(html.select("details.input, details.source")) == len(files)
    for link in html.select("a[href^='#']"):
        target = html.find(id=link["href"][1:])
        assert target is not None
        if re.match("Table|Figure", link.text):
            assert target.strong.text == link.text.replace("\xa0", " ")
        if link.text.lower().startswith("chapter"):
            assert link.text.split()[1] == target["data-number"]
    assert not re.search(foreign, pdf_text(f"out/report-{part}.pdf"))


def test_the_whole_pdf_with_its_appendix(whole):
    assert main(["build", "--no-run", "--appendix", "--format", "pdf"]) == 0
    bookmarks = [
        entry.title
        for entry in PdfReader("report/report.pdf").outline
        if not isinstance(entry, list)
    ]
    assert "3 K nearest neighbours" in bookmarks
    appendix = squeezed(pdf_text()).split("Appendix:", 2)[-1]
    assert all(f"def{name}(" in appendix for name in ("mode", "predict", "cluster", "grow"))
    assert "compiled" not in appendix
    assert not re.search("interactive\\(|Try it|IPython", pdf_text())


def test_out_guards_the_file_that_it_would_replace(project, capsys):
    add_notebook("1.ipynb", PREDICT.format(1))
    Path("mine").mkdir()
    Path("mine/predictions.csv").write_bytes(b"a,b,c\n1,2,3\n")
    before = snapshot()
    assert main(["build", "--format", "html", "--out", "mine"]) == 1
    assert "predictions.csv in the folder mine" in capsys.readouterr().err
    assert snapshot() == before
    Path("mine").rename("report")
    assert main(["build", "--format", "html", "--out", "mine"]) == 0
    assert Path("mine/predictions.csv").read_bytes() == b"Income\n1\n"
    assert Path("report/predictions.csv").read_bytes() == b"a,b,c\n1,2,3\n"


def test_a_file_saved_during_a_build_is_not_replaced(project):
    save = "import os\nos.mkdir('../report')\nopen('../report/predictions.csv', 'w').write('mine')"
    add_notebook("1.ipynb", PREDICT.format(1), save)
    assert main(["build", "--format", "html"]) == 1
    assert Path("report/predictions.csv").read_bytes() == b"mine"


def stored_outputs(name):
    return nbformat.read(Path("notebooks", name), 4).cells[0].outputs


def test_refresh_leaves_a_notebook_that_was_saved_meanwhile(project, capsys):
    add_notebook("01_a.ipynb", "1 + 1")
    add_notebook("02_b.ipynb", "open('01_a.ipynb', 'w').write('my edit')")
    assert main(["refresh"]) == 1
    assert "left alone: 01_a.ipynb" in capsys.readouterr().err
    assert Path("notebooks/01_a.ipynb").read_bytes() == b"my edit"
    assert stored_outputs("02_b.ipynb")


def test_refresh_takes_numbers(project, capsys):
    add_notebook("03_a.ipynb", "1 + 1")
    add_notebook("30_b.ipynb", "1 + 1")
    assert main(["refresh", "3", "99"]) == 1
    assert "no notebook 99. Choose from 03, 30" in capsys.readouterr().err
    assert not stored_outputs("03_a.ipynb")
    assert main(["refresh", "3"]) == 0
    assert stored_outputs("03_a.ipynb")
    assert not stored_outputs("30_b.ipynb")


@pytest.mark.parametrize("stamped", [True, False])
def test_stored_outputs_must_fit_the_settings(whole, capsys, stamped):
    if not stamped:  # As the first release stored them.
        for path in Path("notebooks").glob("*.ipynb"):
            text = path.read_text(encoding="utf-8").replace('"course-report":', '"other":')
            path.write_text(text, encoding="utf-8")
    shutil.copy("data/adult.test", "mine.csv")
    toml, build = Path("notebooks/report.toml"), ["build", "--no-run", "--format", "html"]
    toml.write_text("adult_train = '../mine.csv'", encoding="utf-8")
    assert main(build) == 1
    assert re.search(r"other files or settings .*\(adult_train\)", capsys.readouterr().err)
    assert not Path("report").exists()
    toml.write_text("author = 'A'\npredictions = '../report/1.csv'", encoding="utf-8")
    assert main(build) == 0


def test_stored_outputs_follow_a_files_content(project):
    Path("notebooks/report.toml").write_text("iris = 'a.csv'", encoding="utf-8")
    Path("notebooks/a.csv").write_bytes(b"1\n")
    add_notebook("1.ipynb", "from helpers.notebook import set_up\nprint(set_up().iris.read_text())")
    build = ["build", "--no-run", "--format", "html"]
    assert main(["refresh"]) == main(build) == 0
    Path("notebooks/a.csv").write_bytes(b"2\n")
    assert main(build) == 1


def test_the_table_part_stands_alone_with_its_answer_first(whole):
    add_notebook("10_mine.ipynb", "md:# Mine")
    Path("notebooks/report.toml").write_text("table_title = 'Which flower?'", encoding="utf-8")
    assert main(["build", "--no-run", "--part", "table", "--no-code"]) == 0
    html = page("report/report-table.html")
    assert html.title.text == "Which flower?"
    assert len(html.select("h1[data-number]")) == 1
    assert not re.search(r"[Cc]hapter|Adult|report\.toml|\bcell\b", html.main.text)
    for text in (html.main.text, pdf_text("report/report-table.pdf")):
        assert squeezed(text).index("withanaccuracyof") < squeezed(text).index("Somecolumnscannot")
