"""Transformers and a model as one estimator, so that every step is refitted inside each fold."""

from collections.abc import Sequence
from typing import Any, Self

from helpers.core.base import Estimator, Setting, clone
from helpers.core.checks import Array, InputError, Labels, Table, require_same_rows
from helpers.core.labels import as_labels
from helpers.core.tables import as_rows
from helpers.estimators.imputing import Imputer
from helpers.estimators.value_difference import ValueDifferenceEncoder


class Chain(Estimator):
    """Fit copies of `transformers` in order, then of `model`: `transformers_` and `model_`.

    Grid keys name the step: "model__n_neighbors", or a transformer's class in lower case, as in
    "imputer__strategy".

    transformers: a list of steps that each have `fit_transform` and `transform`.
    model: a classifier, or KMeans.
    """

    def __init__(self, transformers: Sequence[Any], model: Any) -> None:
        self.transformers = transformers
        self.model = model

    @property
    def _role(self) -> str | None:  # type: ignore[override]
        return getattr(self.model, "_role", "classifier")

    @property
    def _takes_gaps_and_text(self) -> bool:  # type: ignore[override]
        fills_gaps = any(isinstance(s, Imputer | ValueDifferenceEncoder) for s in self.transformers)
        return fills_gaps or getattr(self.model, "_takes_gaps_and_text", False)

    @property
    def classes_(self) -> Array:
        self._require_fitted()
        return self.model_.classes_

    def get_params(self, deep: bool = True) -> Setting:
        params = super().get_params()
        if deep:
            for prefix, step in zip(self._step_names(), self._steps(), strict=True):
                params |= {f"{prefix}__{name}": value for name, value in step.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        super().set_params(**{key: value for key, value in params.items() if "__" not in key})
        for key, value in params.items():
            if "__" in key:
                prefix, name = key.split("__", 1)
                self._set_in_step(prefix, name, value)
        return self

    def fit(self, X: Table, y: Labels = None) -> Self:
        """Fit every step on the rows X and, if it needs them, their labels y."""
        transformers, prepared = self._fit_transformers(X, y)
        self.model_, self.transformers_ = clone(self.model).fit(prepared, y), transformers
        self._remember_columns(X)
        return self

    def prepare(self, X: Table) -> Table:
        """The rows X as the model sees them."""
        X = self._match_columns(X)
        for step in self.transformers_:
            X = step.transform(X)
        return X

    def predict(self, X: Table) -> Array:
        """The model's answer for each row of X."""
        prepared = self.prepare(X)
        return self.model_.predict(prepared)

    def predict_proba(self, X: Table) -> Array:
        """The model's share for each class, for each row of X."""
        prepared = self.prepare(X)
        return self.model_.predict_proba(prepared)

    def score(self, X: Table, y: Labels = None) -> float:
        """The model's score on the rows X with the labels y."""
        if y is not None:
            require_same_rows(X=as_rows(X), y=as_labels(y))
        prepared = self.prepare(X)
        return self.model_.score(prepared, y)

    def shared_parameters(self) -> set[str]:
        """The model's, under their names in this Chain."""
        return {f"model__{name}" for name in getattr(self.model, "shared_parameters", set)()}

    def predict_each(
        self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting], shares: bool = False
    ) -> Array:
        """For each of the `settings`, the answers or `shares` for X_new, fitted on X and y."""
        transformers, prepared = self._fit_transformers(X, y)
        for step in transformers:
            X_new = step.transform(X_new)
        own = [{key.removeprefix("model__"): value for key, value in s.items()} for s in settings]
        return self.model.predict_each(prepared, y, X_new, own, shares)

    def _fit_transformers(self, X: Table, y: Labels) -> tuple[Sequence[Any], Table]:
        if y is not None:
            require_same_rows(X=as_rows(X), y=as_labels(y))
        transformers = clone(self.transformers)
        for step in transformers:
            X = step.fit_transform(X, y)
        return transformers, X

    def _steps(self) -> list[Any]:
        return [*self.transformers, self.model]

    def _step_names(self) -> list[str]:
        return [*(type(step).__name__.lower() for step in self.transformers), "model"]

    def _set_in_step(self, prefix: str, name: str, value: Any) -> None:
        """Change a copy of the step, because other chains may hold the same one."""
        names, steps = self._step_names(), self._steps()
        if names.count(prefix) != 1:
            raise InputError(f"This Chain has no single step {prefix!r}. It has {names}.")
        place = names.index(prefix)
        current = steps[place].get_params()
        if name not in current or current[name] is not value:
            steps[place] = clone(steps[place]).set_params(**{name: value})
            *self.transformers, self.model = steps
