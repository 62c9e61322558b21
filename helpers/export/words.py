"""The report's fixed words, and its cover."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from helpers.export import PARTS
from helpers.files.settings import Settings

WORDS = {
    "en": {
        "contents": "Contents",
        "figure": "Figure",
        "table": "Table",
        "equation": "Equation",
        "appendix": "Appendix: the algorithms’ source",
        "kind": "Course report",
        "input": "Code",
        "source": "Source",
        "solution": "Solution",
        "hide": "Hide all code",
        "show": "Show all code",
        "skip": "Skip to the report",
        "close": "Close",
    },
    "zh": {
        "contents": "目录",
        "figure": "图",
        "table": "表",
        "equation": "式",
        "appendix": "附录：算法源代码",
        "kind": "课程报告",
        "input": "代码",
        "source": "源代码",
        "solution": "解答",
        "hide": "隐藏全部代码",
        "show": "显示全部代码",
        "skip": "跳到正文",
        "close": "关闭",
    },
}
MONTHS = "January February March April May June July August September October November December"


@dataclass
class Cover:
    title: str
    subtitle: str
    author: str
    student_id: str
    course: str
    date: str

    @classmethod
    def of(cls, settings: Settings, author: str | None = None, part: str | None = None) -> Self:
        title, subtitle = settings.title, PARTS.get(part or "", "")
        if part and (own_title := getattr(settings, f"{part}_title")):
            title, subtitle = own_title, ""
        name = settings.author if author is None else author
        course = settings.course or WORDS[settings.language]["kind"]
        return cls(title, subtitle, name, settings.student_id, course, today(settings.language))


def today(language: str) -> str:
    day = date.today()
    if language == "zh":
        return f"{day.year}年{day.month}月{day.day}日"
    return f"{day.day} {MONTHS.split()[day.month - 1]} {day.year}"  # Whatever the system's locale.
