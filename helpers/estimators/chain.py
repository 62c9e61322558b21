"""Transformers and a model as one estimator, so that every step is refitted inside each fold."""

from collections.abc import Sequence
from typing import Any, Self

from helpers.core.base import Estimator, Setting, clone
from helpers.core.checks import Array, Labels, Table


class Chain(Estimator):
    """Fit copies of `transformers` in order, then of `model`: `transformers_` and `model_`.

    Grid keys name the step: "model__n_neighbors", or a transformer's class in lower case, as in
    "imputer__strategy".
    """

    def __init__(self, transformers: Sequence[Any], model: Any) -> None:
        self.transformers = transformers
        self.model = model

    @property
    def _role(self) -> str | None:  # type: ignore[override]
        return getattr(self.model, "_role", "classifier")

    @property
    def classes_(self) -> Array:
        self._require_fitted()
        return self.model_.classes_

    def get_params(self, deep: bool = True) -> Setting:
        params = super().get_params()
        for prefix, step in self._named_steps().items() if deep else ():
            params |= {f"{prefix}__{name}": value for name, value in step.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        nested = {key: params.pop(key) for key in list(params) if "__" in key}
        super().set_params(**params)
        self.transformers, self.model = clone(self.transformers), clone(self.model)
        steps = self._named_steps()
        for key, value in nested.items():
            prefix, name = key.split("__", 1)
            if prefix not in steps:
                raise ValueError(f"This Chain has no step {prefix!r}. It has {list(steps)}.")
            steps[prefix].set_params(**{name: value})
        return self

    def fit(self, X: Table, y: Labels = None) -> Self:
        transformers, prepared = self._fit_transformers(X, y)
        self.model_, self.transformers_ = clone(self.model).fit(prepared, y), transformers
        self._remember_columns(X)
        return self

    def prepare(self, X: Table) -> Table:
        """X as the model sees it."""
        X = self._match_columns(X)
        for step in self.transformers_:
            X = step.transform(X)
        return X

    def predict(self, X: Table) -> Array:
        prepared = self.prepare(X)
        return self.model_.predict(prepared)

    def predict_proba(self, X: Table) -> Array:
        prepared = self.prepare(X)
        return self.model_.predict_proba(prepared)

    def score(self, X: Table, y: Labels = None) -> float:
        prepared = self.prepare(X)
        return self.model_.score(prepared, y)

    def shared_parameters(self) -> set[str]:
        return {f"model__{name}" for name in getattr(self.model, "shared_parameters", set)()}

    def predict_each(self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting]) -> Array:
        self.transformers_, prepared = self._fit_transformers(X, y)
        self._remember_columns(X)
        self.model_ = clone(self.model)
        own = [{key.removeprefix("model__"): value for key, value in s.items()} for s in settings]
        return self.model_.predict_each(prepared, y, self.prepare(X_new), own)

    def _fit_transformers(self, X: Table, y: Labels) -> tuple[Sequence[Any], Table]:
        transformers = clone(self.transformers)
        for step in transformers:
            X = step.fit_transform(X, y)
        return transformers, X

    def _named_steps(self) -> dict[str, Any]:
        return {type(step).__name__.lower(): step for step in self.transformers} | {
            "model": self.model
        }
