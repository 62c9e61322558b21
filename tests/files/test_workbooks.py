import datetime
import zipfile

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from helpers import TableError, read_table

EXPECTED = pd.DataFrame({"size": [1.5, 2.25, 3.5], "count": [2, np.nan, 40], "kind": list("aba")})
ROWS = [["n", "w", "kind"], [1, 2.5, "a"], [2, 3.5, "b"], [4, 1.5, "a"], [9, 0.5, "b"]]


@pytest.fixture
def save(tmp_path):
    def save(rows, merged=(), **cells):
        book = Workbook()
        for row in rows:
            book.active.append(row)
        for name, value in cells.items():
            book.active[name] = value
        for cell_range in merged:
            book.active.merge_cells(cell_range)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_the_sheet_with_a_table_is_chosen(tmp_path):
    path = tmp_path / "book.xlsx"

    def save(**sheets):
        with pd.ExcelWriter(path) as book:
            for name, table in sheets.items():
                table.to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)

    save(notes=pd.DataFrame({"Read me": ["Made by hand"]}), data=EXPECTED)
    pd.testing.assert_frame_equal(read_table(path), EXPECTED)
    save(blank=pd.DataFrame())
    with pytest.raises(TableError, match="is empty"):
        read_table(path)
    save(first=EXPECTED[:2], second=EXPECTED)
    with pytest.raises(TableError, match="sheets 'first', 'second'"):
        read_table(path)
    pd.testing.assert_frame_equal(read_table(path, sheet="second"), EXPECTED)


def test_stored_numbers_are_never_thousands(save):
    table = read_table(save([["a", "b"], [1.234, "1,5"], [2.345, "1.200"]]))
    assert table.to_dict("list") == {"a": [1.234, 2.345], "b": [1.5, 1200]}
    with pytest.raises(TableError, match="line 2 has '1,200'"):
        read_table(save([["a", "b"], [1.5, "1,200"], [2.5, "3,400"]]))


def test_dates_durations_and_errors(save):
    day, hour = datetime.datetime(2024, 2, 1), datetime.timedelta(hours=1)
    rows = [["d", "t", "x"], [day, hour, 1], [day + hour, 30 * hour, "#DIV/0!"]]
    table = read_table(save(rows))
    assert table["d"].tolist() == [day, day + hour]
    assert table["t"].tolist() == [hour, 30 * hour]
    assert table["x"].isna().tolist() == [False, True]
    assert "1 spreadsheet error as gaps" in table.attrs["read"]


def test_cells_merged_down_a_column_share_their_value(save):
    table = read_table(save([["Survey"], *ROWS], ["A1:C1", "C3:C4", "B5:B6"]))
    assert table["kind"].tolist() == list("aaab")
    assert table["w"].tolist() == [2.5, 3.5, 1.5, 1.5]


def test_cells_merged_across_the_rows_are_refused(save):
    with pytest.raises(TableError, match="merged cells A3:B3"):
        read_table(save(ROWS, ["A3:B3"]))


def test_the_advice_on_a_header_of_two_rows_works(save):
    path = save([["n", "shape"], [None, "w", "kind"], *ROWS[1:]], ["A1:A2", "B1:C1"])
    with pytest.raises(TableError, match=r"two rows.*skip=1"):
        read_table(path)
    assert read_table(path, skip=1).to_numpy().tolist() == ROWS[1:]
    assert list(read_table(path, skip=1)) == ROWS[0]


def with_result(path, result):
    """Store a result for the formula, as a spreadsheet program would."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_stem("new"), "w") as new:
        for name in old.namelist():
            xml = old.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            new.writestr(name, xml.replace(b"<v></v>", b"<v>%d</v>" % result))
    return path.with_stem("new")


def test_formulas_need_a_stored_result(save):
    path = save(ROWS, B3="=A3*4")
    for never_calculated in (path, with_result(path, 0)):
        with pytest.raises(TableError, match="cell B3 was never calculated"):
            read_table(never_calculated)
    assert read_table(with_result(path, 8))["w"][1] == 8


@pytest.mark.parametrize("cell", ["A1048576", "XFD1048576", "XFD2"])
def test_a_far_off_cell_is_named(save, cell):
    with pytest.raises(TableError, match=f"cell {cell} of sheet"):
        read_table(save(ROWS, **{cell: "x"}))


def test_rows_of_double_height(save):
    merged = [f"{column}{row}:{column}{row + 1}" for column in "ABC" for row in (1, 3)]
    table = read_table(save([ROWS[0], [], ROWS[1], [], *ROWS[2:]], merged))
    assert [list(table), *table.to_numpy().tolist()] == ROWS
