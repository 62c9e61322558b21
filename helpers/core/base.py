"""What all estimators share: parameters, column matching and scikit-learn's conventions."""

import inspect
from collections.abc import Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd

from helpers.core.checks import Array, Labels, Table, listed
from helpers.core.tables import as_frame, as_rows
from helpers.evaluation.scores import accuracy

Setting: TypeAlias = dict[str, Any]  # One value for each of some parameters.
VOTE_TOLERANCE = 1e-12  # Shares such as 1/3 add up with rounding errors.


class NotFittedError(ValueError, AttributeError):
    """An estimator was used before `fit`."""


class Estimator:
    _role: ClassVar[str | None] = None

    def get_params(self, deep: bool = True) -> Setting:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params(deep=False)
        for name, value in params.items():
            if name not in known:
                raise ValueError(
                    f"{type(self).__name__} has no parameter {name!r}. It has {listed(known)}."
                )
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags, TransformerTags

        classifies = self._role == "classifier"
        return Tags(
            estimator_type=self._role,
            target_tags=TargetTags(required=classifies),
            classifier_tags=ClassifierTags() if classifies else None,
            transformer_tags=TransformerTags() if hasattr(self, "transform") else None,
        )

    def _remember_columns(self, X: Table) -> None:
        """The last step of `fit`: from here on the estimator counts as fitted."""
        self.columns_ = list(X.columns) if isinstance(X, pd.DataFrame) else None
        self.n_features_in_: int = as_rows(X).shape[1]

    def _require_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _match_columns(self, X: Table) -> Table:
        """X with the columns that `fit` saw, in the same order."""
        self._require_fitted()
        X = as_rows(X)
        if self.columns_ is not None and isinstance(X, pd.DataFrame):
            if list(X.columns) == self.columns_:
                return X
            absent = [name for name in self.columns_ if name not in X.columns]
            extra = [name for name in X.columns if name not in self.columns_]
            if absent or extra:
                raise ValueError(
                    f"X has other columns than at fit (absent: {listed(absent) or 'none'}; "
                    f"new: {listed(extra) or 'none'}). Pass the same columns."
                )
            return X[self.columns_]
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} columns, but had {self.n_features_in_} at fit. "
                "Pass the same columns."
            )
        return X

    def _match_frame(self, X: Table) -> pd.DataFrame:
        frame = as_frame(self._match_columns(X))
        return frame.set_axis(self.columns_ or range(self.n_features_in_), axis="columns")


class Transformer(Estimator):
    """A step that learns from the training rows, then changes any rows in the same way."""

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        raise NotImplementedError

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        raise NotImplementedError

    def fit(self, X: Table, y: Labels = None) -> Self:
        self._learn(as_frame(X), y)
        self._remember_columns(X)
        return self

    def transform(self, X: Table) -> Table:
        result = self._apply(self._match_frame(X))
        return result if isinstance(X, pd.DataFrame) else result.to_numpy(copy=True)

    def fit_transform(self, X: Table, y: Labels = None) -> Table:
        return self.fit(X, y).transform(X)


class Classifier(Estimator):
    _role = "classifier"
    classes_: Array
    class_counts_: Array

    def predict_proba(self, X: Table) -> Array:
        raise NotImplementedError

    def predict(self, X: Table) -> Array:
        return self._elect(self.predict_proba(X))

    def score(self, X: Table, y: Labels) -> float:
        return accuracy(y, self.predict(X), labels=self.classes_)

    def shared_parameters(self) -> set[str]:
        """The parameters whose values `predict_each` can all answer from a single fit."""
        return set()

    def predict_each(self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting]) -> Array:
        """For each setting, the position in `classes_` predicted for each row of X_new."""
        raise NotImplementedError

    def _winners(self, shares: Array) -> Array:
        """A tied vote goes to the commoner class, then to the first in sorted order."""
        tied = shares >= shares.max(axis=-1, keepdims=True) - VOTE_TOLERANCE
        return np.argmax(tied * self.class_counts_, axis=-1)

    def _elect(self, shares: Array) -> Array:
        return self.classes_[self._winners(shares)]


def clone(model: Any) -> Any:
    """An unfitted estimator with the same parameters."""
    if isinstance(model, list | tuple):
        return type(model)(clone(step) for step in model)
    if not hasattr(model, "get_params"):
        return model
    return type(model)(**{name: clone(value) for name, value in model.get_params(False).items()})
