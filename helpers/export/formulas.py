"""Formulas that JupyterLab's MathJax accepts, rewritten in the TeX that pandoc reads."""

import re
from typing import Any

from helpers.export import BuildError
from helpers.export.pandoc import mathml_option, pandoc, parsed

FORMULAS = "script[type^='math/tex']"
FONTS = {
    "rm": "mathrm",
    "bf": "mathbf",
    "it": "mathit",
    "cal": "mathcal",
    "sf": "mathsf",
    "tt": "mathtt",
}
# Anything up to the brace that ends the current group, with groups up to five deep.
INSIDE = r"(?:\\.|[^{}\\])*"
for _ in range(5):
    INSIDE = rf"(?:\\.|[^{{}}\\]|\{{{INSIDE}\}})*"
DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand|DeclareMathOperator)\*?\s*\{{?\\\w+\}}?(?:\[[^\]]*\])*\s*\{{{INSIDE}\}}",
    re.DOTALL,
)
REWRITES = [
    (r"\\def\s*(\\[A-Za-z]+)\s*(?=\{)", r"\\newcommand{\1}"),
    (r"\\(tiny|small|normalsize|[Ll]arge|LARGE|[Hh]uge|nonumber|notag)\b", ""),
    (r"\\textcolor\b", r"\\color"),
    (rf"(^|\{{)({INSIDE}?)\\over\b({INSIDE})", r"\1\\frac{\2}{\3}"),
    *((rf"\\{old}\b\s*({INSIDE})", rf"\\{new}{{\1}}") for old, new in FONTS.items()),
]


def rewrite_formulas(page: Any, macros: list[str]) -> None:
    """`macros` holds the definitions of earlier cells, and gains those of this one."""
    for formula in page.select(FORMULAS):
        tex = formula.string or ""
        for pattern, replacement in REWRITES:
            changes = 1
            while changes:  # One may stand inside another.
                tex, changes = re.subn(pattern, replacement, tex, flags=re.DOTALL)
        macros += DEFINITION.findall(tex)
        tex = DEFINITION.sub("", tex).strip()
        if reference := re.fullmatch(r"\\(eq)?ref\{([^}]*)\}", tex):
            link = page.new_tag("a", href=f"#{reference[2]}", string="(?)")
            link["data-cite"] = "({})" if reference[1] else "{}"
            formula.replace_with(link)
        elif not tex:
            formula.extract()
        else:
            formula.string = " ".join([*macros, without_numbering(formula, tex)])


def without_numbering(formula: Any, tex: str) -> str:
    """Move any label and tag into attributes, and give several lines an environment."""
    for command in ("label", "tag"):
        pattern = rf"\\{command}\*?\s*\{{([^}}]*)\}}"
        if found := re.findall(pattern, tex):
            formula[f"data-{command}"] = ", ".join(found)
        tex = re.sub(pattern, "", tex)
    if tex.startswith(r"\begin{equation"):
        formula["type"] = "math/tex; mode=display"
    outside = re.sub(rf"(?s)\\begin\{{.*\\end\{{|\{{{INSIDE}\}}", "", tex)
    return rf"\begin{{gathered}}{tex}\end{{gathered}}" if r"\\" in outside else tex


def require_readable(body: Any) -> None:
    """pandoc would print a formula that it cannot read as source."""
    formulas = body.select(FORMULAS)
    trial = "".join(f"<div>{formula}</div>" for formula in formulas)
    results = parsed(pandoc(trial, "html5", mathml_option())).find_all("div") if formulas else []
    for formula, result in zip(formulas, results, strict=True):
        if not result.find("math"):
            raise BuildError(
                f"{formula['data-place']}: this formula cannot be typeset:\n\n"
                f"    {DEFINITION.sub('', formula.string).strip()}\n\n"
                r"Check its braces, and use only standard commands or those of a \newcommand."
            )
