import ast
import csv
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from helpers import TableError, read_table
from helpers.files.reading.options import LIMITS

CLEAN = "size,count,kind\n1.5,2,None\n2.25,?,b c\n3.5,40,None\n"
EXPECTED = pd.DataFrame(
    {"size": [1.5, 2.25, 3.5], "count": [2, np.nan, 40], "kind": ["None", "b c", "None"]}
)
BODY = CLEAN.split("\n", 1)[1]
LONG = "size,count,kind\n" + "1.5,2,a\n2.5,3,b\n" * 1000


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "my 表.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "padded tabs and decimal commas": CLEAN.replace(",", "  \t ").replace(".", ","),
    "spaces": 'size count kind\n 1.5   2 None\n2.25   ? "b c"\n 3.5  40 None\n',
    "spaces and decimal commas": 'size count kind\n1,5 2 None\n2,25 ? "b c"\n3,5 40 None\n',
    "tabs, a title and empty columns": "A title here\n"
    + CLEAN.replace(",", "\t").replace("\n", "\t\t\t\n"),
    "padding": CLEAN.replace(",", " , "),
    "quoted decimal commas": 'size,count,kind\n"1,5",2,None\n"2,25",,"b c"\n"3,5",40,None',
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Survey of things\n\nExported in 2024, by hand\n" + CLEAN,
    "padded title and many empty columns": ("Survey,,\n" + CLEAN).replace("\n", ",,,,\n"),
    "underlined title": "Survey\n------\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "comments": "# made by a, b, c\n% more\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\n2", "\n\n,,\n2") + ",,\n,,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "trailing separators in the body": "size,count,kind\n" + BODY.replace("\n", ",\n"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    **{f"gap {gap}": CLEAN.replace("?", gap) for gap in ("", "NA", "NaN", " ? ", "#DIV/0!")},
    "single quotes": "'size', 'count', 'kind'\n'1.5',2,'None'\n2.25,?,'b c'\n3.5,40,'None'\n",
    "single quotes and spaces": "size count kind\n1.5 2 None\n2.25 ? 'b c'\n3.5 40 None\n",
    "whole lines quoted": "".join(f'"{row}"\n' for row in CLEAN.splitlines()),
    "whole lines quoted, with semicolons": "".join(
        f'"{row}"\n' for row in CLEAN.replace(",", ";").replace(".", ",").splitlines()
    ),
    "only lines with quotes quoted": CLEAN.replace("2.25,?,b c", '"2.25,?,""b c"""'),
    "a Markdown fence": f"```csv\n{CLEAN}```\n",
    "a quoted title": '"Survey, by hand"\n' + CLEAN,
    "ARFF": "% Things\n@RELATION things\n\n@ATTRIBUTE size REAL\n@attribute 'count' integer\n"
    + "@attribute kind{None,'b c'}\n"
    + "% padding\n" * 400
    + "@DATA\n% rows\n"
    + BODY.replace("b c", "'b c'")
    + "%\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_give_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(FORMS[form]), EXPECTED)


@pytest.mark.parametrize("above", ["", "|1x3 Cross validator\n", "@relation x\n@data\n", "Title\n"])
def test_no_header(read, above):
    pd.testing.assert_frame_equal(read(above + BODY), EXPECTED.set_axis(range(3), axis=1))


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("colour,shape\nred,round\nred,flat\n", ["colour", "shape"], 2),
        ("red,round\nred,flat\nblue,round\n", [0, 1], 3),
        ("0,1,2,kind\n1.5,2.5,3,a\n2.5,3.5,4,b\n", ["0", "1", "2", "kind"], 2),
        (",1940,1945\nfood,2.5,4.5\nhome,1.5,2\n", ["Unnamed: 0", "1940", "1945"], 2),
        ("Survey,,\nsign,wind,use\npp,head,auto\nnn,head,auto\n", ["sign", "wind", "use"], 2),
        ("Title\na,b\n1,2\n", ["a", "b"], 1),
        ("sep=;\na;b\n1,5;2\n", ["a", "b"], 1),
        ("9.5,8.5\n" + "1.5,2.5\n" * 4, [0, 1], 5),
        ("1,2,3\n4,5,6\n7,8,9\n", [0, 1, 2], 3),
        ("male,n\nmale,1\nfemale,2\n", ["male", "n"], 2),
        ('"x" "y"\n"1" 2.5 3\n"2" 4.5 5\n', ["Unnamed: 0", "x", "y"], 2),
        (
            '"","sex","fate"\n"1","man","lost"\n"2","man","saved"\n',
            ["Unnamed: 0", "sex", "fate"],
            2,
        ),
        (",0,1\n0,1.5,2.5\n1,3.5,4.5\n", ["Unnamed: 0", "0", "1"], 2),
        ("Landings\nsign wind use\npp head auto\nnn head auto\n", ["sign", "wind", "use"], 2),
        ("9 woman 13 6,31\n12 man 12 5,47\n", [0, 1, 2, 3], 2),
        ('"a,b"\n"1,2"\n"3,4"\n', ["a", "b"], 2),
        ('x\n"1,5"\n"2,25"\n', ["x"], 2),
        ("day,count\nDay 1,25\nDay 2,30\n", ["day", "count"], 2),
        ("colour,n\n#ff0000,1\n#00ff00,2\n", ["colour", "n"], 2),
        ("#,x,y\n1,2.5,a\n2,3.5,b\n", ["#", "x", "y"], 2),
        ('a,b\n1,"two\nlines"\n2,x\n', ["a", "b"], 2),
        ("city\nNew York\nLos Angeles\nSan Diego\n", ["city"], 3),
        ("1,2,3\n" + "yes,no,no\n" * 3, ["1", "2", "3"], 3),
        ("| a | b |\n|---|---|\n| 1 | x |\n| 2 | y |\n", ["a", "b"], 2),
        ("a,b\n1,x\n?,?\n2,y\n", ["a", "b"], 3),
    ],
)
def test_headers_and_rows(read, content, columns, rows):
    table = read(content)
    assert (list(table), len(table)) == (columns, rows)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("Zürich", "utf-8"),
        ("Nië Nônâ-Maçnéü", "utf-8"),
        ("≤50K", "utf-8"),
        ("café", "cp1252"),
        ("Price (£)", "cp1252"),
        ("是否购买", "gb18030"),
        ("東京都の果物", "cp932"),
        ("這是臺灣的蘋果", "big5"),
        ("서울특별시 사과", "cp949"),
        ("Москва и область", "cp1251"),
        ("Łódź i Świętokrzyskie", "cp1250"),
    ],
)
def test_encodings(read, word, encoding):
    assert read(f"n,word\n1,{word}\n2,plain\n".encode(encoding))["word"][0] == word


def test_a_few_words_above_many_numbers_decide_the_encoding(read):
    content = "用户,年龄,是否购买\n" + "".join(f"{i},{i % 50},1\n" for i in range(900))
    assert list(read(content.encode("gb18030"))) == ["用户", "年龄", "是否购买"]


def test_a_late_letter_decides_the_encoding(read):
    assert read((LONG + "1.5,2,a\n" * 50_000 + "3,4,café\n").encode("cp1252")).iloc[-1, 2] == "café"


def test_the_summary_shows_how_letters_beyond_ascii_were_read(read):
    assert "cp1252 as in 'ü'" in read("n,word\n1,Zürich\n".encode("cp1252")).attrs["read"]


@pytest.mark.parametrize("codes", [["01234", "00501"], ["1.10", "1.1"], ["TRUE", "false"]])
def test_text_stays_as_it_was_typed(read, codes):
    content = "code,n\n{},1\n{},2\n".format(*codes)
    assert read(content, text=["code"])["code"].tolist() == codes


def test_the_advice_on_gaps_works(read):
    content = "a,b\n1,x\n-,?\nNA,y\n4,y\n"
    with pytest.raises(TableError) as refusal:
        read(content)
    gaps = ast.literal_eval(re.search(r"gaps=(\[.*\])", str(refusal.value))[1])
    assert read(content, gaps=gaps).isna().sum().tolist() == [2, 1]


def test_a_promised_header_is_not_taken_from_the_data(read):
    with pytest.raises(TableError, match=r"line 2 .* could be a title"):
        read("# a b\n1.5 2.5\n3.5 4.5\n", header=True)


def test_text_excuses_only_its_own_column_from_the_check_on_quotes(read):
    content = 'id,note,n\n1,"a, b,\nc",2\n2,d,3\n'
    assert read(content, text=["note"])["note"].tolist() == ["a, b,\nc", "d"]
    with pytest.raises(TableError, match="line 2 opens a quote"):
        read(content, text=["id"])


def test_late_words_leave_early_codes_whole(read):
    codes = ["007"] * 600_000 + ["a" * n for n in range(1, 13)]
    assert read("code,n\n" + ",1\n".join(codes) + ",1\n")["code"].tolist() == codes


def test_a_few_levels_with_digits_stay_text(read):
    assert set(read("doors,n\n" + "2,1\n4,1\n5more,2\n" * 5)["doors"]) == {"2", "4", "5more"}


REFUSALS = {
    "stray word": (LONG + "oops,3,a\n1,2,b\n", "line 2002 has 'oops' in the numeric column 'size'"),
    "stray word in the first row": ("1.5,oops,a\n" + BODY * 3, "line 1 .*oops.* could be a title"),
    "short row": (LONG + "1,2\n1,2,b\n", "line 2002 has 2 cells, not 3"),
    "short row beside a quoted separator": (LONG + '1,2\n1,2,"b,c"\n', "line 2002 has 2 cells"),
    "long row": (LONG + "\n1,2,a,b\n", "line 2003 has 4 cells"),
    "short first row": ("1,2\n" + BODY, "line 1 has 2 cells"),
    "very short first row": ("bob,1\n" + "ann,2,3,4,5\n" * 4, "line 1 has 2 cells, not 5"),
    "padded repeated header": ("a , b \nx , y \nx , z \na , b \nw , y \n", "line 4 repeats"),
    "short header": ("size,count\n" + BODY, "line 1 has 2 cells"),
    "footer": (CLEAN + "Source: a survey\n", "line 5 has 1 cell"),
    "padded footer": (CLEAN + "Give feedback,,\n", "line 5 has 'Give feedback'"),
    "total": ("kind,n\na,1\nb,2\nTotal,3\n", "line 4 looks like a footer"),
    "sums": ("a,b\n1,2\n3,4\n5,6\n9,12\n", "line 5 looks like a footer"),
    "one sum": ("a,b\nx,2\ny,4\nx,6\n,12\n", "line 5 looks like a footer"),
    "a source below text": ("a,b\nx,u\ny,v\nSource: UCI,\n", "line 4 looks like a footer"),
    "a short header or a title": ("price\n1,5\n2,5\n3,25\n", "line 1 has 1 cell, not 2"),
    "counting or data": ("0,1\n1,3\n2,5\n", "line 1 .* could be"),
    "count line over two columns": ("3 2\n1.5 2.5\n3.5 4.5\n5.5 6.5\n", "line 1 .* could be"),
    "units row": ("size,count,kind\ncm,pieces,\n" + BODY * 2, "line 2 has 'cm'"),
    "units in cells": ("size,kind\n5 cm,a\n6 cm,b\n", "line 2 has '5 cm'"),
    "repeated header": (CLEAN + CLEAN, "line 5 has 'size'"),
    "repeated header over text": ("a,b\nx,y\nx,z\na,b\nw,y\n", "line 4 repeats the header"),
    "numbers as names beside row names": (",5,10\nfood,2.5,4.5\nhome,1.5,2\n", "line 1 .* could"),
    "years or data": ("place,2019,2020\na,5,6\nb,7,9\n", "line 1 .* could be"),
    "count line": ("2,2,yes\n1.5,2.5,0\n2.5,3.5,1\n", "line 1 .* could be.*skip=1"),
    "names or rows in one cell": ('name\n"Lee, A"\n"Kim, B"\n', "row in one cell"),
    "a title as wide as the rows": (
        "Census of 2020\n" + "a b 1\nc d 2\n" * 4,
        "line 1 .* could be",
    ),
    "a title as wide as the header": ("My data\nx y\n" + "a b\nc d\n" * 5, "line 1 .* could be"),
    "full-width commas": (CLEAN.replace(",", "，"), "row in one cell"),
    "misplaced thousands marks": ('a,b\n3.5,y\n"12,00.5",x\n7,y\n', "line 3 has '12,00.5'"),
    "two currencies": ("a,b\n$3,y\n$4,y\n€5,x\n", "line 4 has '€5'"),
    "percentages among fractions": ("a,b\n0.5,y\n0.25,y\n12%,x\n", "line 4 has '12%'"),
    "a late doubtful number": ("a;b\n" + "3;y\n4;x\n" * 200 + "1.200;x\n", "line 402 .*decimal="),
    "decimals beside 100": ("n;score\na;87,125\nb;100\nc;66,667\n", "line 2 .*decimal="),
    "day or month first": ("d,n\n01/02/2024,1\n03/02/2024,2\n", "line 2 .*day_first="),
    "both orders of a date": ("d,n\n13/02/2024,1\n14/02/2024,1\n02/13/2024,2\n", "line 4 has"),
    "no such day": ("d,n\n2023-02-27,1\n2023-02-28,1\n2023-02-29,2\n", "line 4 .* date column"),
    "sparse ARFF": ("@relation r\n@attribute a real\n@data\n{0 1}\n", "sparse ARFF"),
    "short ARFF row": (
        "@relation r\n@attribute a real\n@attribute b real\n@data\n1,2\n3\n4,5\n",
        "line 6 has 1 cell",
    ),
    "stray word without a header": (BODY * 3 + "oops,1,a\n" + BODY, "line 10 .* column 0\\."),
    "stray word in a row of known words": (
        "red,oops,tan\n" + "red,2.5,tan\n" * 4,
        "line 1 .*oops",
    ),
    "padded count line": ("3,3,,\n" + "1.5,2.5,3.5,a\n" * 3, "line 1 .* could be"),
    "repeated name": ("a,a\n1,2\n", "several columns named 'a'"),
    "a name that an unnamed column also gets": (",Unnamed: 0\n1,2\n3,4\n", "named 'Unnamed: 0'"),
    "thousands or decimals": ("a;b\n1,200;x\n", "line 2 has '1,200'.*decimal="),
    "thousands or decimals, with points": ("a;b\n1.200;x\n", "line 2 has '1.200'.*decimal="),
    "mixed decimal marks": ("a;b\n1,5;x\n2,5;x\n2.5;y\n", "line 4 has '2.5'"),
    "open quote": (LONG + '1,2,"a\n1,2,b\n', "line 2002 opens a quote"),
    "two stray quotes": (LONG + '1,2,"a\n1,2,b"\n', "line 2002 opens a quote"),
    "numbers as names": (
        "400,450,500\n" + "0.1,0.2,0.3\n" * 5,
        "could be a title, a header or data",
    ),
    "ditto marks": ('a,b,c\nRome,1,a\n",2,b\n",3,a\nOslo,4,b\n', "line 3 opens a quote"),
    "a name that is also a value": (
        "fever,result\n" + "fever,ill\nnone,well\n" * 4,
        "could be a title, a header or data",
    ),
    "a title over text": (
        "Survey,March,\nx,y,z\n" + "a,b,c\n" * 4,
        "could be a title, a header or data",
    ),
    "a title or a sparse row": ("a,,\n" + "b,1,2\n" * 4, "line 1 .* could be a title"),
    "words as units": ("w,n\n" + "".join(f"{i}.5 lbs,1\n" for i in range(9)), "'0.5 lbs'"),
    "dashes for gaps": ("w,n\n" + "0,1\n1,1\n-,1\n" * 5, "line 4 has '-'"),
    "empty": ("", "is empty"),
    "blank": (" \n\n", "is empty"),
    "header only": ("a,b,c\n", "no rows"),
    "binary": (bytes(range(256)) * 4, "not a workbook or readable text"),
    "broken workbook": (b"PK\x03\x04" + bytes(50), "not a workbook"),
}


@pytest.mark.parametrize("form", REFUSALS)
def test_refusals_name_the_file_and_the_cause(read, form):
    content, message = REFUSALS[form]
    with pytest.raises(TableError, match=f"my 表.csv: .*{message}"):
        read(content)


def test_a_repeated_header_is_refused_where_a_name_is_a_number(read):
    with pytest.raises(TableError, match="line 3 repeats the header"):
        read("name,city,2020\nAnn,Rome,5\nname,city,2020\nBob,Oslo,7\n", header=True)


def test_a_missing_file_is_named_with_its_folder_in_the_project(tmp_path, monkeypatch):
    for name in ("notebooks/report.toml", "data/sales.csv"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path / "notebooks")
    with pytest.raises(TableError, match=r"sale\.csv: .* folder data\. Did you mean 'sales.csv'"):
        read_table("../data/sale.csv")
    with pytest.raises(TableError, match="not in the folder notebooks/data"):
        read_table("data/sales.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "utf-9"}, "'utf-9' is unknown"),
        ({"encoding": "hex"}, "'hex' is unknown"),
        ({"text": ["cuont"]}, "text= names 'cuont'.*Did you mean 'count'"),
        ({"skip": -1}, "skip= takes a number"),
    ],
)
def test_mistaken_keywords(read, options, message):
    with pytest.raises(TableError, match=message):
        read(CLEAN, **options)


def column_file(cells, separator):
    rows = [f'"{cell}"{separator}{"xy"[i % 2]}\n' for i, cell in enumerate(cells)]
    return f"value{separator}kind\n" + "".join(rows)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["7,300.25", "1,900", "64"], [7300.25, 1900, 64]),
        (["7.300,25", "1.900", "64"], [7300.25, 1900, 64]),
        (["7\xa0300,25", "1\u202f900", "64"], [7300.25, 1900, 64]),
        (["7'300.25", "1’900"], [7300.25, 1900]),
        (["1,200,000", "3,500"], [1200000, 3500]),
        (["12,34,567", "3,500"], [1234567, 3500]),
        (["1,200", "950"], [1200, 950]),
        (["$1,200", "-$7", "($3)", "$-4"], [1200, -7, -3, -4]),
        (["1.200,50 €", "-3 €"], [1200.5, -3]),
        (["1.200 €", "950 €"], [1200, 950]),
        (["₱1,200.50", "₱3"], [1200.5, 3]),
        (["$5.50", "$-"], [5.5, 0]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["−3.5", "２．５", "１２"], [-3.5, 2.5, 12]),
        (["0,125", "1,200"], [0.125, 1.2]),
        (["3"] * 400 + ["1,200", "2,5"], [3] * 400 + [1.2, 2.5]),
    ],
)
def test_numbers_as_spreadsheets_save_them(read, cells, expected, separator):
    assert read(column_file(cells, separator))["value"].tolist() == expected


@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=2, max_size=8),
    st.sampled_from([",.", ".,", "\xa0,", "'."]),
    st.sampled_from(["{}", "${}", "{} €", "{}%"]),
)
def test_grouped_numbers_round_trip(tmp_path_factory, cents, marks, form):
    cells = [form.format(f"{n / 100:,.2f}".translate(str.maketrans(",.", marks))) for n in cents]
    path = tmp_path_factory.getbasetemp() / "grouped.csv"
    path.write_text(column_file(cells, ";"), encoding="utf-8")
    assert read_table(path)["value"].tolist() == pytest.approx([n / 100 for n in cents], rel=1e-14)


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y"],
)
@pytest.mark.parametrize("clock", ["", " %H:%M:%S", " %I:%M %p"])
def test_dates(read, form, clock):
    moments = pd.to_datetime(["2024-02-01 00:05", "1999-12-31 12:30", "2024-02-29 23:59"])
    table = read(column_file([*moments.strftime(form + clock), ""], ","))
    assert table["value"].tolist() == [*(moments if clock else moments.normalize()), pd.NaT]


def test_the_order_of_day_and_month_can_be_given(read):
    content = column_file(["01/02/2024", "03/02/2024"], ",")
    assert read(content, day_first=True)["value"].dt.month.tolist() == [2, 2]
    assert read(content, day_first=False)["value"].dt.month.tolist() == [1, 3]
    assert read(content, text="value")["value"][0] == "01/02/2024"


def test_durations(read):
    table = read(column_file(["1:30", "26:00:05", "2 days 00:00:01"], ","))
    assert table["value"].dt.total_seconds().tolist() == [5400, 93605, 172801]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.2.10", "1.3.11"],
        ["10-10-10", "12-12-12"],
        ["1:10", "1:100"],
        ["'t Zand", "'quoted'"],
        ["O'Neil", "boys'"],
    ],
)
def test_what_only_resembles_a_date_or_a_quote_stays_text(read, cells):
    assert read("value,n\n{},1\n{},2\n".format(*cells))["value"].tolist() == cells


def test_quotes_inside_single_quotes(read):
    content = "a,n\n'it\\'s, \"so\"',1\n'it''s',2\n"
    assert read(content)["a"].tolist() == ['it\'s, "so"', "it's"]


def test_an_arff_files_categories_stay_categories(read):
    table = read("@relation r\n@attribute 2020 real\n@attribute b {01,02}\n@data\n1,01\n3,02\n")
    assert table.to_dict("list") == {"2020": [1, 3], "b": ["01", "02"]}


@pytest.mark.parametrize("header", [0, np.int64(0), "infer"])
def test_pandas_values_for_header_are_refused(read, header):
    with pytest.raises(TableError, match="pass header=True or False"):
        read(CLEAN, header=header)


@pytest.mark.parametrize("option", [{"decimal": "x"}, {"separator": "::"}, {"separator": "，"}])
def test_impossible_marks_are_refused(read, option):
    with pytest.raises(TableError, match=f"{next(iter(option))}="):
        read(CLEAN, **option)


def test_keywords_override_every_guess(read):
    content = "a:b:c\n1:2:3\n007:1,200:-\n008:2,500:花\nthe:end\n".encode("shift_jis")
    options = {"separator": ":", "decimal": ",", "skip": 1, "footer": 1, "header": True}
    table = read(content, **options, encoding="shift_jis", gaps=["-"], text=["1"])
    assert table.fillna("gap").to_dict("list") == {
        "1": ["007", "008"],
        "2": [1.2, 2.5],
        "3": ["gap", "花"],
    }
    assert (
        "2 rows, 3 columns (shift-jis, ':'-separated, header, decimal comma" in table.attrs["read"]
    )


@pytest.mark.parametrize("limit", ["bytes", "lines", "columns"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setitem(LIMITS, limit, 2)
    with pytest.raises(TableError, match=f"{limit}, and the limit is 2"):
        read(CLEAN)


cells = st.tuples(
    st.integers(-(10**6), 10**6),
    st.integers(-(10**5), 10**5).map(lambda n: n / 100),
    st.sampled_from(["plain", "two words", "a,b", "a;b", 'say "hi"', "None", "中文", None]),
)


@given(
    rows=st.lists(cells, min_size=2, max_size=20),
    separator=st.sampled_from(",;\t "),
    decimal=st.sampled_from(".,"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    header=st.booleans(),
    title=st.sampled_from(["", "# A comment of some length\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_round_trip(
    tmp_path_factory, rows, separator, decimal, line_end, header, title, quoting, encoding
):
    table = pd.DataFrame([*rows, (7, 0.5, "last")], columns=["n", "x", "word"] if header else None)
    written = table.astype(object)
    written.iloc[:, 1] = [str(value).replace(".", decimal) for value in table.iloc[:, 1]]
    text = written.to_csv(
        sep=separator, header=header, index=False, na_rep="?", quoting=quoting, lineterminator="\n"
    )
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_text(title + text, encoding=encoding, newline=line_end)
    pd.testing.assert_frame_equal(read_table(path), table)


scraps = st.sampled_from(
    ["1", "0", "1.5", "1,200", "a", "b c", "?", "", " ", '"', '""', "#", "Total"]
)


@given(
    rows=st.lists(st.lists(scraps, max_size=3), max_size=6),
    separator=st.sampled_from(",;\t "),
    header=st.sampled_from([None, True, False]),
)
@example(rows=[["-"], ["b c"], [" "], ['"'], ['"']], separator=",", header=None)
@example(rows=[["?"]], separator=",", header=False)
def test_any_text_gives_a_table_or_a_refusal(tmp_path_factory, rows, separator, header):
    path = tmp_path_factory.getbasetemp() / "scraps.csv"
    path.write_text("\n".join(map(separator.join, rows)), encoding="utf-8")
    try:
        assert read_table(path, header=header).size > 0
    except TableError as error:
        assert str(error).startswith("scraps.csv: ")


def test_a_number_in_a_text_column_does_not_decide_the_decimal_mark(read):
    table = read('kg,note\n1.250,ok\n2.375,"1,5"\n3.125,late\n4.500,fine\n')
    assert table["kg"].tolist() == [1.25, 2.375, 3.125, 4.5]


@pytest.mark.parametrize("sign", "£€¥")
def test_prices_from_a_western_spreadsheet(read, sign):
    content = f"item,price\na,{sign}5.50\nb,{sign}1\xa0200\n".encode("cp1252")
    assert read(content)["price"].tolist() == [5.5, 1200]


@pytest.mark.parametrize(
    ("cells", "last"),
    [
        (["2020-01-05 10:00:00+02"], "2020-01-05 08:00:00+00:00"),
        (["2020-01-05 10:00 UTC"], "2020-01-05 10:00:00+00:00"),
        (["Monday, January 15, 2024 1:30\u202fPM"], "2024-01-15 13:30:00"),
        (["10.10.23", "1.11.23"], "2023-11-01 00:00:00"),
        (["2024-01", "2024-02"], "2024-02-01 00:00:00"),
        (["2024-01-01", "9999-12-31"], "9999-12-31 00:00:00"),
        (["9:30 AM", "1:30 PM"], "0 days 13:30:00"),
        (["3:45.5"], "0 days 00:03:45.500000"),
    ],
)
def test_more_forms_of_time(read, cells, last):
    assert str(read(column_file(cells, ","), header=True)["value"].iloc[-1]) == last


def test_one_column_of_dates_settles_another(read):
    table = read("start,end,n\n01/02/2024,15/02/2024,1\n03/02/2024,20/02/2024,2\n")
    assert table["start"].dt.month.tolist() == [2, 2]


def test_arff_says_what_is_a_gap_a_comment_and_a_day(read):
    table = read(
        '@relation r\n@attribute d date "MM.dd.yyyy"\n@attribute b {NA,5%}\n@data\n'
        "01.02.2024,NA % first\n03.04.2024,5%\n"
    )
    assert (table["d"].dt.month.tolist(), table["b"].tolist()) == ([1, 3], ["NA", "5%"])


def test_numbered_levels_are_text(tmp_path):
    (tmp_path / "a.csv").write_text(
        "a,b\n" + "1. White,5\n" * 40 + "4. Other,6\n", encoding="utf-8"
    )
    assert read_table(tmp_path / "a.csv")["a"].iloc[-1] == "4. Other"
