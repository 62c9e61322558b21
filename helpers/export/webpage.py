"""The report as one HTML file, which loads nothing from elsewhere."""

import base64
from dataclasses import asdict
from pathlib import Path

lazy from plotly.offline import get_plotlyjs

from helpers.export import TEMPLATES
from helpers.export.assembling import Report
from helpers.export.pandoc import mathml_option, pandoc, parsed
from helpers.export.pictures import MEDIA_TYPES


def as_html(report: Report) -> bytes:
    options = [mathml_option(), "--toc", "--toc-depth=2", "--metadata=title:-"]
    options += ["--number-sections", f"--number-offset={report.chapters_before}"]
    body = parsed(report.body)
    for equation in body.select("span.equation"):  # pandoc would end a span at the formula.
        equation.name = "div"
    page = parsed(pandoc(str(body), "html5", *options, f"--template={TEMPLATES / 'report.html'}"))
    page.html["lang"], page.title.string = report.language, report.cover.title
    for name, value in asdict(report.cover).items():
        page.find(id=f"cover-{name}").string = value
    for tag in page.select("[data-word]"):
        tag.string = report.words[tag["data-word"]]
    page.find(id="fold").attrs |= {f"data-{word}": report.words[word] for word in ("hide", "show")}
    for lost in page.select(".lost-glyphs"):
        lost.extract()
    for image in page.select("main img"):
        content = base64.b64encode((report.folder / image["src"]).read_bytes()).decode()
        image["src"] = f"data:{MEDIA_TYPES[Path(image['src']).suffix]};base64,{content}"
    for kind in ("input", "source", "solution"):
        for fold in page.select(f"div.{kind}"):
            fold.name = "details"
            if kind != "solution":
                fold["open"] = ""
            fold.insert(0, page.new_tag("summary", string=report.words[kind]))
    for table in page.select("main table"):
        table.wrap(page.new_tag("div", tabindex="0", attrs={"class": "scroll"}))
    page.find(id="style").string = (TEMPLATES / "report.css").read_text(encoding="utf-8")
    page.find(id="script").string = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    if page.select("[data-plotly]"):
        page.find(id="plotly-library").string = get_plotlyjs()
    return str(page).encode()
