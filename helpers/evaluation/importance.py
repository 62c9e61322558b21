"""What each column is worth, alone and to the chosen model. Only training rows are used."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array
from helpers.core.chunks import progress
from helpers.evaluation.choosing import Candidate, Contest
from helpers.evaluation.holding_out import Rows
from helpers.evaluation.testing import mean_shares, roc_area_of, scores, shares_from

ENOUGH_ROWS = 1500  # No more folds are used once this many rows have been held out,
ENOUGH_OF_A_CLASS = 100  # and this many that are not of the commonest class.
MOST_TRAINING_ROWS = 4000  # For one column alone.
GIVEAWAY = 0.9  # Of the mistakes that guessing makes, the share that such a column avoids.


def some_folds(contest: Contest) -> Iterator[tuple[Rows, Rows]]:
    """The last folds first, because in time those have the most to learn from."""
    rare_share = 1 - contest.counts.max() / contest.counts.sum()
    wanted = round(max(ENOUGH_ROWS, ENOUGH_OF_A_CLASS / rare_share))
    for train, held in reversed(contest.folds):
        if wanted > 0:
            yield contest.rows.take(train), contest.rows.take(held).sample(wanted)
        wanted -= len(held)


def each_alone(contest: Contest, model: Any) -> pd.DataFrame:
    """The scores of `model` on each column alone, best first, and whether it gives the answer."""
    folds = [(train.sample(MOST_TRAINING_ROWS), held) for train, held in some_folds(contest)]
    y, rows = pd.concat([held.y for _, held in folds]), {}
    with progress(contest.rows.X.shape[1], "Columns") as advance:
        for name in contest.rows.X:
            parts = [
                shares_from(model, Rows(train.X[[name]], train.y, train.groups), held.X[[name]])
                for train, held in folds
            ]
            shares = pd.concat(parts).fillna(0)
            rows[name] = scores(y, shares.idxmax(axis="columns").to_numpy(), shares)
            advance(1)
    table = pd.DataFrame.from_dict(rows, "index").sort_values("ROC area", ascending=False)
    guessing = pd.Series({"accuracy": y.value_counts().max() / len(y)})
    guessing["balanced accuracy"] = 1 / y.nunique()
    avoided = (table[guessing.index] - guessing) / (1 - guessing)
    return table.assign(giveaway=(avoided >= GIVEAWAY).any(axis="columns"))


def by_permutation(contest: Contest, candidate: Candidate, columns: Any) -> pd.Series:
    """The ROC area that `candidate` loses on held-out rows as each of `columns` is shuffled."""
    random, losses = np.random.RandomState(0), []
    folds = list(some_folds(contest))
    with progress(len(folds), "Shuffling") as advance:
        for train, held in folds:
            tables = [shuffled(held.X, name, random.permutation(len(held))) for name in columns]
            all_at_once = pd.concat([held.X, *tables], ignore_index=True)
            shares = mean_shares([shares_from(m, train, all_at_once) for m in candidate.models])
            parts = (part for _, part in shares.groupby(shares.index // len(held)))
            whole, *without = (roc_area_of(held.y, part) for part in parts)
            losses.append(whole - np.array(without))
            advance(1)
    means = pd.DataFrame(losses, columns=columns).mean().fillna(0)
    return means.sort_values(ascending=False, kind="stable")


def shuffled(X: pd.DataFrame, name: str, order: Array) -> pd.DataFrame:
    changed = X.copy(deep=False)
    changed[name] = X[name].array[order]
    return changed
