"""What a notebook's figures and the typeset report must agree on."""

VECTOR_VARIABLE = "COURSE_REPORT_VECTOR"  # Set by a build, which wants its figures as SVG.
CHINESE_FONTS = [
    *("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Sans SC", "Noto Sans CJK JP"),
    *("Hiragino Sans GB", "Source Han Sans SC", "WenQuanYi Micro Hei", "SimHei"),
]
