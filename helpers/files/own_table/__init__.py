"""Any table as a classification task.

`task` reads it and takes the steps: `classes` checks the labels, `screening` sets columns aside
and `copies` finds repeated rows. `new_rows` reads a second file in the same way.
"""

from helpers.files.own_table.new_rows import read_new_rows
from helpers.files.own_table.task import read_task

__all__ = ["read_new_rows", "read_task"]
