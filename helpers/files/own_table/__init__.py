"""Any table as a classification task: what to learn from, and the new rows to predict."""
