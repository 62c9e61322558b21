"""What a student's own cells show in JupyterLab, the report shows, or the build names the cell."""

import base64
import re
from io import BytesIO
from pathlib import Path

import docx
import nbformat
import pandas as pd
import pytest
from nbformat import v4
from PIL import Image
from projects import add_notebook, page, pdf_text, squeezed

from helpers.export.command import main

BUILD = ["build", "--no-run", "--format", "all"]


def write(*cells):
    nbformat.write(v4.new_notebook(cells=list(cells)), "notebooks/1_mine.ipynb")


def showing(html):
    return v4.new_code_cell("x", outputs=[v4.new_output("display_data", {"text/html": html})])


def picture(kind, size=(200, 100)):
    Image.new("RGB", size, "teal").save(file := BytesIO(), kind)
    return file.getvalue()


def test_pictures_by_any_name_and_of_their_own_width(project):
    Path("notebooks/named wrongly.png").write_bytes(picture("bmp", (100, 4000)))
    content = {"image/png": base64.b64encode(picture("jpeg")).decode()}
    source = (
        "![a](attachment:花.png) ![b](attachment:my%20leaf.png) ![c](named%20wrongly.png)\n\n"
        '<img src="attachment:花.png" style="width: 48px">'
    )
    write(v4.new_markdown_cell(source, attachments={"花.png": content, "my leaf.png": content}))
    assert main(BUILD) == 0
    kinds = [image["src"].split(";")[0][11:] for image in page().select("main img")]
    assert kinds == ["jpeg", "jpeg", "png", "jpeg"]
    shapes = docx.Document("report/report.docx").inline_shapes
    assert (shapes[2].height.cm, shapes[3].width.inches) == pytest.approx((21, 0.5), abs=0.01)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("![a](attachment:a.png)", "a.png is lost. Paste it in again"),
        ("![a](a.png)", "a.png is not there"),
        ("![a](report.toml)", "no readable picture"),
        (r"$\frac{a}{b$", "formula cannot be typeset"),
        (r"$\mine{x}$", "formula cannot be typeset"),
    ],
)
def test_a_stop_names_the_notebook_and_the_cell(project, capsys, source, message):
    add_notebook("1_mine.ipynb", "md:# Mine", f"md:{source}")
    assert main(BUILD) == 1
    assert re.search(f"1_mine.ipynb, cell 2: .*{message}", capsys.readouterr().err)


def test_formulas_as_mathjax_reads_them(project):
    add_notebook(
        "1.ipynb",
        r"md:$\newcommand{\v}[1]{\mathbf{#1}} \def\half{{1 \over 2}}$",
        r"md:$\v{x} + \half + {\rm cost}_{\bf i}$ $$u = 1 \\ w = 2 \label{two}$$ $$z \tag{A}$$",
        "md:See $\\eqref{two}$.\n\n| $|x|$ | b |\n|--|--|\n| 1 | 2 |",
    )
    assert main(BUILD) == 0
    assert len(page().select("math")) == 4
    assert len(page().select("main th")) == 2
    assert "See (1.1)." in page().main.text
    assert "\\" not in pdf_text()
    assert "(A)" in pdf_text()
    assert page().select_one(".equation > math + .number").text == "(1.1)"


def test_styled_and_grouped_tables(project):
    wide = pd.DataFrame(
        [range(100_000, 100_024)],
        columns=pd.MultiIndex.from_product([["left", "middle", "right"], range(8)]),
    )
    styled = pd.DataFrame({"n": [1, 2]}).style.highlight_max(color="lime").set_caption("Mine")
    write(showing(wide.to_html()), showing(styled.to_html()))
    assert main(BUILD) == 0
    *pieces, coloured = page().select("main table")
    assert len(pieces) == 3
    assert [td.text for piece in pieces for td in piece.select("td")] == list(
        map(str, wide.iloc[0])
    )
    assert all(piece.select_one("th[colspan]") for piece in pieces)
    assert coloured.caption.text == "Mine"
    assert "lime" in coloured.select("td")[1]["style"]
    assert 'w:fill="00ff00"' in docx.Document("report/report.docx").tables[-1]._tbl.xml


def test_raw_cells_backspaces_and_chinese_bold(project):
    printed = v4.new_output("stream", text="10%\b\b\b99%\nwait\rdone\n")
    cells = v4.new_raw_cell("as typed"), v4.new_code_cell("x", outputs=[printed])
    write(*cells, v4.new_markdown_cell("**注意：**这里 `**注意：**这里`"))
    assert main(["build", "--no-run", "--format", "html"]) == 0
    assert [pre.text for pre in page().select(".printed pre")] == ["as typed", "99%\ndone"]
    assert [bold.text for bold in page().select("main strong")] == ["注意："]


def test_captions_numbers_and_citations_in_every_format(project):
    Path("notebooks/a.png").write_bytes(picture("png"))
    add_notebook("1.ipynb", "md:# First\nSee [it](2.ipynb#sums).")
    add_notebook(
        "2.ipynb",
        "md:# Second\nSee [this](#leaf) and [that](#law).\n\n<a id='law'></a>\n\n$$a = b$$",
        "import pandas as pd\nfrom helpers.notebook import caption\n"
        "caption('Sums of $5 & <b>', 'sums')\npd.DataFrame({'n': [1]})",
        "caption('A leaf', 'leaf')",
        "md:![green](a.png)",
    )
    assert main(["build", "--format", "all"]) == 0
    document = docx.Document("report/report.docx")
    in_word = "".join(paragraph.text for paragraph in document.paragraphs)
    for text in (page().main.text, pdf_text(), in_word):
        assert "SeeTable2.1." in squeezed(text)
        assert "SeeFigure2.1andEquation2.1." in squeezed(text)
        assert squeezed("Table 2.1 Sums of $5 & <b>") in squeezed(text)
        assert "Figure2.1Aleaf" in squeezed(text)
    styles = {paragraph.style.name for paragraph in document.paragraphs}
    assert {"Title", "Heading 1", "Table Caption", "Image Caption", "toc 1"} <= styles
    assert all(part in document.element.xml for part in ("<m:oMath>", 'descr="green"', "TOC \\o"))


def test_formulas_inside_html_and_prices_that_are_none(project):
    table = pd.DataFrame({r"$\alpha$": ["$5 to $9"]}).to_html()
    write(v4.new_markdown_cell("<center>$k^2$ <code>$a$</code></center>"), showing(table))
    assert main(BUILD) == 0
    assert len(page().select("math")) == 2
    assert all(text in page().main.text for text in ("$a$", "$5 to $9"))


def test_a_caption_does_not_reach_into_a_later_cells_output(project):
    write(showing('<p class="caption">Mine</p>'), showing(pd.DataFrame({"n": [1]}).to_html()))
    assert main(BUILD) == 0
    assert not page().select("caption")
    assert "Mine" in page().main.text


def test_word_makes_room_for_pictures_in_a_table(project):
    Path("notebooks/a.png").write_bytes(picture("png", (900, 300)))
    add_notebook("1.ipynb", "md:| a | b |\n|--|--|\n| ![](a.png) | ![](a.png) |")
    assert main(BUILD) == 0
    document = docx.Document("report/report.docx")
    for column, shape in zip(document.tables[0].columns, document.inline_shapes, strict=True):
        assert 7 < shape.width.cm < column.width.cm < 8.5


def test_a_missing_glyph_is_traced_to_its_cell(project, capsys):
    add_notebook("1_mine.ipynb", "md:# Mine", "md:a \U00103456")
    assert main(BUILD) == 1
    assert "1_mine.ipynb, cell 2: No installed font" in capsys.readouterr().err
