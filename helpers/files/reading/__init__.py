"""Read a table from a text file or a workbook, and refuse whatever could be misread.

`table.py` takes these steps, each in a file of its own:

1. `text`, `workbook`, `arff` and `quotes` turn any file into plain delimited text.
2. `rows` finds the separator.
3. `header` finds where the table starts, and whether it has names.
4. `parsing` splits all the rows into columns.
5. `columns` gives each column its type, by the rules in `numbers` and `times`.
6. `leftovers` refuses what is not data: a footer, or a second header.
"""

from helpers.files.reading.options import TableError
from helpers.files.reading.table import files_read, read_table

__all__ = ["TableError", "files_read", "read_table"]
