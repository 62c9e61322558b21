"""One notebook cell as plain HTML, which pandoc then typesets in both formats."""

import ast
import base64
import json
import re
from html import escape, unescape
from typing import Any

from bs4 import NavigableString
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from helpers.export.chapters import tags
from helpers.export.pandoc import parsed

PLOTLY = "application/vnd.plotly.v1+json"
PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
SPEAKERS = {"say", "say_sources", "show_source", "caption", "Markdown"}
ANY_FORMULA = re.compile(r"(?<!\\)(?P<fence>\$\$?)(?P<tex>[^$]*[^$\\])(?P=fence)(?!\d)")
# In an output, dollar signs are prices unless what they enclose looks like TeX.
CLEAR_FORMULA = re.compile(r"(?P<fence>\$\$?)(?P<tex>[^$]*[\\^_][^$]*)(?P=fence)(?!\d)")
# Markdown leaves these stars alone, because Chinese has no spaces round its punctuation.
CHINESE_BOLD = re.compile(r"\*\*(?=[^*]*[\u3000-\u9fff\uff00-\uffef])([^*\s][^*]*?)\*\*")


class Renderer(IPythonRenderer):
    """Markdown as Jupyter reads it, with formulas and code in the forms that pandoc knows."""

    def inline_math(self, body: str) -> str:
        return f'<script type="math/tex">{body}</script>'

    def block_math(self, body: str) -> str:
        return f'<script type="math/tex; mode=display">{body}</script>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_html(self, html: str) -> str:
        return with_formulas(html, ANY_FORMULA)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f'<img src="{escape(url)}" alt="{escape(parsed(text).text)}">'

    def block_code(self, code: str, info: str | None = None) -> str:
        return listing(code, (info or "").strip().split(" ")[0])


def with_formulas(html: str, formula: re.Pattern[str]) -> str:
    """JupyterLab typesets formulas inside HTML too, except in code."""

    def as_script(found: re.Match[str]) -> str:
        mode = "; mode=display" if found["fence"] == "$$" else ""
        return f'<script type="math/tex{mode}">{unescape(found["tex"])}</script>'

    parts = re.split(
        r"(?is)(<(?:code|pre|script|style)\b.*?</(?:code|pre|script|style)>|</?\w[^<>]*>)", html
    )
    parts[::2] = [formula.sub(as_script, text) for text in parts[::2]]
    return "".join(parts)


def markdown(source: str) -> str:
    renderer = Renderer(escape=False, exclude_anchor_links=True)
    source = re.sub(r"(?m)^\|.*", with_bars_in_formulas_renamed, source)
    page = parsed(MarkdownWithMath(renderer=renderer).render(source))
    for text in page.find_all(string=CHINESE_BOLD):
        if type(text) is NavigableString and not text.find_parent(["code", "pre"]):
            text.replace_with(parsed(CHINESE_BOLD.sub(r"<strong>\1</strong>", escape(text))))
    for centred in page.find_all("center"):
        centred.name, centred["class"] = "div", "centred"
    for summary in page.find_all("summary"):  # On paper nothing is folded.
        summary.name = "p"
    return str(page)


def with_bars_in_formulas_renamed(table_row: re.Match[str]) -> str:
    """In $|x|$ they would end a cell. A dollar sign before a digit is a price."""
    formula = r"\$(?![\s\d])[^$]*[^\s$\\]\$"
    return re.sub(formula, lambda found: re.sub(r"(?<!\\)\|", r"\\vert ", found[0]), table_row[0])


def listing(text: str, language: str = "") -> str:
    return f'<pre class="{escape(language)}"><code>{escape(text.rstrip())}</code></pre>'


def box(kind: str, content: str) -> str:
    return f'<div class="{kind}">{content}</div>' if content else ""


def only_speaks(cell: NotebookNode) -> bool:
    """Whether a cell exists only to compute a sentence or to show source code."""

    def speaks(node: Any) -> bool:
        name = getattr(getattr(node, "func", None), "id", None)
        return name in SPEAKERS or (name == "display" and all(map(speaks, node.args)))

    try:
        statements = [s for s in ast.parse(cell.source).body if not isinstance(s, ast.ImportFrom)]
    except SyntaxError:  # IPython's magics are not Python.
        return False
    plain = bool(statements) and all(
        isinstance(s, ast.Expr) and speaks(s.value) for s in statements
    )
    return plain or "hide-input" in tags(cell)


def picture(output: NotebookNode, kind: str) -> str:
    content = output.data[kind]
    if kind == "image/svg+xml":
        content = base64.b64encode(content.encode()).decode()
    alt = output.metadata.get("alt") or "A figure that the notebook drew"
    width = output.metadata.get(kind, {}).get("width", "")
    size = f' width="{escape(str(width))}"' if width else ""
    return f'<img src="data:{kind};base64,{content}" alt="{escape(alt)}"{size}>'


def as_displayed(text: str) -> str:
    """A backspace takes a character away, and a carriage return starts its line again."""
    text, changes = strip_ansi(text).replace("\r\n", "\n"), 1
    while changes:
        text, changes = re.subn("[^\n\b]\b", "", text)
    lines = []
    for line in text.split("\n"):
        shown = ""
        for piece in line.split("\r"):
            shown = piece + shown[len(piece) :]
        lines.append(shown)
    return re.sub("[\x00-\x08\x0b-\x1f\x7f]", "", "\n".join(lines))


def output_html(output: NotebookNode, with_code: bool) -> str:
    if output.output_type == "stream":
        if output.name == "stdout":
            return box("printed", listing(as_displayed(output.text)))
        # Warnings stay out of the report, but this one means that a picture shows a box.
        lost = re.findall(r"Glyph (\d+) .* missing from", output.text)
        return box("lost-glyphs", "".join(chr(int(number)) for number in lost))
    if output.output_type == "error":
        return box("printed", listing(f"{output.ename}: {output.evalue}"))
    data = output.data
    still = next((picture(output, kind) for kind in PICTURES if kind in data), "")
    if PLOTLY in data:
        still = still or "<p>This figure is interactive, and shows in the HTML report only.</p>"
        return f'<div class="figure" data-plotly="{escape(json.dumps(data[PLOTLY]))}">{still}</div>'
    if still:
        return box("figure", still)
    if "application/vnd.jupyter.widget-view+json" in data:
        return ""
    if output.metadata.get("source"):
        return box("source", markdown(data["text/markdown"])) if with_code else ""
    if output.metadata.get("sources"):
        return box("sources", markdown(data["text/markdown"]))
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return markdown(data[kind])
    if "text/html" in data and "sk-estimator" not in data["text/html"]:
        html = data["text/html"]
        return html if "tex2jax_ignore" in html else with_formulas(html, CLEAR_FORMULA)
    if "application/json" in data:
        return box(
            "printed", listing(json.dumps(data["application/json"], indent=2, ensure_ascii=False))
        )
    return box("printed", listing(as_displayed(data["text/plain"]))) if "text/plain" in data else ""


def cell_html(cell: NotebookNode, with_code: bool) -> str:
    if cell.cell_type == "markdown":
        return markdown(cell.source)
    if not cell.source.strip():
        return ""
    if cell.cell_type == "raw":
        return box("printed", listing(cell.source))
    content = "".join(output_html(output, with_code) for output in cell.outputs)
    if with_code and not only_speaks(cell):
        code = listing(without_captions(cell.source.removeprefix("# Solution\n")), "python")
        content = box("input", code) + content
    return box("solution", content) if "solution" in tags(cell) else content


def without_captions(source: str) -> str:
    """The caption stands beside its table, and need not stand in the code as well."""
    return re.sub(r"(?m)^caption\((.*\)|\n(    .*\n)+\))$\n?", "", source)
