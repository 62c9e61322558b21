"""What all estimators share: parameters, column matching and scikit-learn's conventions."""

import inspect
import sys
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
lazy from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags, TransformerTags

from helpers.core.checks import (
    Array,
    InputError,
    Labels,
    Table,
    listed,
    require_choice,
    require_same_rows,
)
from helpers.core.labels import as_labels, is_right
from helpers.core.tables import (
    as_frame,
    as_new_array,
    as_rows,
    only,
    require_same_times,
    time_types,
)

type Setting = dict[str, Any]  # One value for each of some parameters.
VOTE_TOLERANCE = 1e-12  # Shares such as 1/3 add up with rounding errors.


class NotFittedError(ValueError, AttributeError):
    """An estimator was used before `fit`."""


class Estimator:
    _role: ClassVar[str | None] = None
    _takes_gaps_and_text: ClassVar[bool] = False

    def get_params(self, deep: bool = True) -> Setting:
        """The constructor's parameters. With `deep`, a Chain adds those of its steps."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change the named `params`. They are checked at the next `fit`."""
        known = self.get_params(deep=False)
        for name, value in params.items():
            if name not in known:
                raise InputError(
                    f"{type(self).__name__} has no parameter {name!r}. It has {listed(known)}."
                )
            setattr(self, name, value)
        return self

    @property
    def feature_names_in_(self) -> Array:
        """The columns that `fit` saw. As in scikit-learn, only if all their names are text."""
        self._require_fitted()
        if not self.columns_ or not all(isinstance(name, str) for name in self.columns_):
            raise AttributeError(f"This {type(self).__name__} was fitted without column names.")
        return np.array(self.columns_, dtype=object)

    def __repr__(self) -> str:
        changed = []
        for name, parameter in inspect.signature(type(self)).parameters.items():
            value = getattr(self, name)
            if repr(value) != repr(parameter.default):
                shown = value.__name__ if inspect.isfunction(value) else repr(value)
                changed.append(f"{name}={shown}")
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        classifies, tolerant = self._role == "classifier", self._takes_gaps_and_text
        return Tags(
            estimator_type=self._role,
            input_tags=InputTags(allow_nan=tolerant, string=tolerant),
            target_tags=TargetTags(required=classifies),
            classifier_tags=ClassifierTags() if classifies else None,
            transformer_tags=TransformerTags() if hasattr(self, "transform") else None,
        )

    def _remember_columns(self, X: Table) -> None:
        """The last step of `fit`: from here on the estimator counts as fitted."""
        X = as_rows(X)
        self.columns_ = X.columns.tolist() if isinstance(X, pd.DataFrame) else None
        self.time_types_ = time_types(X)
        self.n_features_in_: int = X.shape[1]

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            # Code that catches scikit-learn's error has loaded it. We never need to.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _match_columns(self, X: Table) -> Table:
        """X as `fit` saw it: the same columns in the same order, with dates where it had them."""
        X = self._same_columns(X)
        require_same_times(X, self.time_types_)
        return X

    def _same_columns(self, X: Table) -> Table:
        self._require_fitted()
        X = as_rows(X)
        if self.columns_ and isinstance(X, pd.DataFrame) and X.columns.tolist() != self.columns_:
            absent = [name for name in self.columns_ if name not in X.columns]
            extra = [name for name in X.columns if name not in self.columns_]
            if absent or extra:
                raise InputError(
                    f"X has other columns than at fit (absent: {listed(absent) or 'none'}; "
                    f"new: {listed(extra) or 'none'}). Pass the same columns."
                )
            X = only(X, self.columns_)
        if X.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {X.shape[1]} columns, but had {self.n_features_in_} at fit. "
                "Pass the same columns."
            )
        return X

    def _name_columns(self, X: Table) -> pd.DataFrame:
        frame, names = as_frame(X), self.columns_ or list(range(self.n_features_in_))
        return frame if frame.columns.tolist() == names else frame.set_axis(names, axis="columns")


class Transformer(Estimator):
    """A step that learns from the training rows, then changes any rows in the same way."""

    _takes_gaps_and_text = True

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        raise NotImplementedError

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        raise NotImplementedError

    def _names_out(self, column: Any, name: Any) -> list[Any]:
        """The names of what one column becomes, if it is called `name`."""
        return [name]

    def fit(self, X: Table, y: Labels = None) -> Self:
        """Learn from the rows X. Only `ValueDifferenceEncoder` needs their labels, y."""
        frame = as_frame(X)
        if not isinstance(X, pd.DataFrame) and isinstance(y, pd.Series | pd.DataFrame):
            y = y.to_numpy()  # The frame's index is ours, and says nothing about y's.
        self._learn(frame, y)
        self._remember_columns(X)
        return self

    def transform(self, X: Table) -> Table:
        """The rows X, changed: a DataFrame for a DataFrame, and otherwise an array."""
        rows = self._match_columns(X)
        result = self._apply(self._name_columns(rows))
        if isinstance(X, pd.DataFrame):
            return result
        if getattr(self, "_sklearn_output_config", {}).get("transform") == "pandas":
            return result.set_axis(self.get_feature_names_out(), axis="columns").copy()
        return as_new_array(result, rows)

    def fit_transform(self, X: Table, y: Labels = None) -> Table:
        """`fit` on X and y, then `transform` X."""
        return self.fit(X, y).transform(X)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Array:
        """The result's column names. `input_features` names the columns of an array."""
        self._require_fitted()
        columns = self.columns_ or list(range(self.n_features_in_))
        names = self.columns_ or [f"x{column}" for column in columns]
        if input_features is not None:
            if len(input_features) != len(columns):
                raise InputError(f"input_features should have length equal to {len(columns)}.")
            names = list(input_features)
        pairs = zip(columns, names, strict=True)
        return np.array([str(out) for pair in pairs for out in self._names_out(*pair)], object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """With `transform="pandas"`, arrays become DataFrames too."""
        if transform is not None:
            require_choice("transform", transform, ("default", "pandas"))
            self._sklearn_output_config = {"transform": transform}  # scikit-learn's clone keeps it.
        return self


class Classifier(Estimator):
    _role = "classifier"
    classes_: Array
    class_counts_: Array

    def predict(self, X: Table) -> Array:
        raise NotImplementedError

    def score(self, X: Table, y: Labels) -> float:
        """The share of the rows X that get their label in y."""
        require_same_rows(X=as_rows(X), y=as_labels(y))
        return float(is_right(y, self.predict(X), self.classes_).mean())

    def shared_parameters(self) -> set[str]:
        """The parameters whose values `predict_each` can all answer from a single fit."""
        return set()

    def predict_each(
        self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting], shares: bool = False
    ) -> Array:
        """What a copy with each of the `settings`, fitted on X and y, predicts for X_new.

        With `shares`, each class's share in place of the winning class.
        """
        raise NotImplementedError


def winners(shares: Array, class_counts: Array) -> Array:
    """Along the last axis. A tied vote goes to the commoner class, then to the first."""
    tied = shares >= shares.max(axis=-1, keepdims=True) - VOTE_TOLERANCE
    return np.argmax(tied * class_counts, axis=-1)


def clone(model: Any) -> Any:
    """An unfitted estimator with the same parameters as `model`."""
    if isinstance(model, list | tuple):
        return type(model)(clone(step) for step in model)
    if not hasattr(model, "get_params"):
        return model
    copy = type(model)(**{name: clone(value) for name, value in model.get_params(False).items()})
    if hasattr(model, "_sklearn_output_config"):
        copy._sklearn_output_config = dict(model._sklearn_output_config)
    return copy
