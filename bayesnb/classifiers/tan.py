"""Tree-augmented naive Bayes: each predictor depends on the class and on one other."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cache
from types import MappingProxyType
from typing import Any

from bayesnb.classifiers.tabled import TabledFit
from bayesnb.core import limits
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.core.immutable import ReadOnlyMapping
from bayesnb.core.types import Column, Data, FormulaOrX, Frame, NaAction, PriorLike, Subset, Weights
from bayesnb.data.sources import Source
from bayesnb.families.binned import binned
from bayesnb.families.conditional import conditional, discrete
from bayesnb.fitting.options import either, naming_our_spellings
from bayesnb.fitting.sample import bounded_sample
from bayesnb.fitting.train import train
from bayesnb.fitting.tree import spanning_tree
from bayesnb.formula.resolved import note_shared_columns
from bayesnb.model.spec import Method, Spec
from bayesnb.model.term import Term
from bayesnb.summaries.groups import Groups

# The tree is learned from at most about this many cells.
_SAMPLE_CELLS = 20_000_000
_MOST_PREDICTORS = 5000


class Tan(Method):
    defaults = MappingProxyType({"laplace": 0.5, "root": None})
    numbers = binned("mdl")

    def settings(self, options: Mapping[str, Any]) -> dict[str, Any]:
        if not isinstance(options["root"], Hashable):
            raise TypeError(f"root is a predictor's name, not {show(options['root'])}.")
        return {"root": options["root"]}

    def check(self, spec: Spec, notes: Notes) -> None:
        note_shared_columns(spec.formula, notes)
        root, variables = spec.options.settings["root"], spec.formula.variables
        limits.enforce(len(variables), _MOST_PREDICTORS, "predictors for tan", "Use naive_bayes.")
        if root is not None and (root not in variables or root in spec.formula.grouped()):
            raise DataError(
                f"root is one of the predictors, {show_all(variables)}; not {show(root)}."
            )

    def learns(self, spec: Spec) -> bool:
        return True

    def learn(self, spec: Spec, source: Source, notes: Notes) -> Spec:
        variables = spec.formula.variables
        size = _SAMPLE_CELLS // len(variables)
        rows = bounded_sample(spec, source, size // 5 if source.in_pieces else size)
        if not rows.table.n_rows:
            return spec
        kinds = rows.table.kinds_by_name(variables)
        terms = {term.name: term for term in spec.terms(kinds)}
        # Any other term, such as a joint(), stands beside the tree.
        nodes = [(name, x) for name, term in terms.items() if (x := discrete(term.family))]
        if len(nodes) > 1:
            names, root = [name for name, _ in nodes], spec.options.settings["root"]
            # Read together, text is coded on every core.
            rows.table.factors([name for name in names if kinds[name] != "number"])
            factors = [family.as_factors(rows.table, [name])[0] for name, family in nodes]
            groups = Groups(rows.labels.codes, rows.weights, len(rows.labels.levels))
            tree = spanning_tree(factors, groups, names.index(root) if root in names else 0)
            joined = cache(conditional)
            for i, j in tree.items():
                (name, child), (given, parent) = nodes[i], nodes[j]
                terms[name] = Term(name, (name,), joined(child, parent), (given,))
        return replace(spec, structure=tuple(terms.values()))


class TanFit(TabledFit):
    """A fitted tree-augmented naive Bayes classifier.

    A child's table has a column for each level of its parent and, within that, each of its own.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.tan("Survived ~ .", nb.datasets.titanic()).tables["Sex"]["Crew"].round(3)
    Sex        Male  Female
    Survived
    No        0.995   0.005
    Yes       0.904   0.096
    """

    method = Tan("tan")
    tag = "tan"
    title = "Tree-Augmented Naive Bayes Classifier"

    @property
    def parents(self) -> ReadOnlyMapping[Hashable]:
        """The predictor that each other one depends on, besides the class. The root has none."""
        parents = {name: x.given[0] for name, x in self._model.terms.items() if x.given}
        return ReadOnlyMapping(parents, parents.__getitem__)


@naming_our_spellings
def tan(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    *,
    laplace: float = 0.5,
    root: Hashable = None,
    weights: Weights = None,
    subset: Subset = None,
    na_action: NaAction = "pass",
    progress: bool = True,
    x: Frame | None = None,
    y: Column | None = None,
) -> TanFit:
    """Tree-augmented naive Bayes, as bnlearn's ``tree.bayes``.

    Each predictor but one depends on another, along the tree of most mutual information within
    classes. Numbers get supervised bins, ``binned("mdl")``. Where a parent is missing, its child
    is scored on the class alone.

    Parameters
    ----------
    formula, data, prior, weights, subset, na_action, progress, x, y
        As for `naive_bayes`.
    laplace : float
        Added to every count.
    root : label, optional
        The predictor without a parent; by default the first.

    Returns
    -------
    TanFit

    Examples
    --------
    >>> import bayesnb as nb
    >>> dict(nb.tan("Survived ~ .", nb.datasets.titanic()).parents)
    {'Sex': 'Class', 'Age': 'Class'}
    """
    options: dict[str, object] = {"prior": prior, "laplace": laplace, "root": root}
    options |= {"weights": weights, "subset": subset, "na_action": na_action}
    return TanFit(train(TanFit.method, *either(formula, data, x, y), options, progress))
