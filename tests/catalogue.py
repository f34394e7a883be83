"""A model of every family, and data that suits them all, for rules that hold across families."""

from dataclasses import dataclass, field

import numpy as np
import pytest

import bayesnb as nb
from bayesnb.families import binned, categorical, gaussian, kde
from tests.support import mixed

allow_warnings = pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")


def varied(rows=300, seed=0):
    """`mixed`, with a count `m` that has missing cells, a flag `b` and more text, `g`."""
    frame, random = mixed(rows, seed), np.random.RandomState(seed + 1)
    is_first = (frame["y"] == "a").to_numpy()
    return frame.assign(
        m=np.where(random.rand(rows) < 0.05, np.nan, random.poisson(0.6 + is_first)),
        b=random.rand(rows) < 0.4 + 0.25 * is_first,
        g=np.where(random.rand(rows) < 0.6 - 0.25 * is_first, "high", "low"),
    )


@dataclass(frozen=True)
class Spec:
    """`learns` marks a model that needs an earlier pass over its data."""

    formula: str
    options: dict = field(default_factory=dict)
    method: str = "naive_bayes"
    learns: bool = False

    def fit(self, data, **more):
        # Asked to omit incomplete rows, lda and qda do what they would have done, silently.
        quiet = {} if self.method in ("naive_bayes", "tan") else {"na_action": "omit"}
        return getattr(nb, self.method)(self.formula, data, **(quiet | self.options | more))

    def raw(self, data, new, **more):
        return self.fit(data, **more).predict(new, type="raw")


SPECS = {
    "gaussian": Spec("y ~ x + z"),
    "smoothed_gaussian": Spec("y ~ x + z", {"family": gaussian(ddof=0, var_smoothing=0.01)}),
    "categorical": Spec("y ~ f + g + b"),
    "m_estimate": Spec("y ~ f + g", {"family": categorical(m=3)}),
    "kde": Spec("y ~ x + z + f", {"kernel": True}),
    "bounded_kde": Spec("y ~ z", {"family": kde("epanechnikov", adjust=2, bounds=(0, None))}),
    "lognormal": Spec("y ~ z", {"family": "lognormal"}),
    "poisson": Spec("y ~ n + m", {"family": "poisson"}),
    "bernoulli": Spec("y ~ n + m + b", {"family": "bernoulli"}),
    "multinomial": Spec("y ~ n + m", {"family": "multinomial", "laplace": 1}),
    "binned": Spec("y ~ x + z + g", {"family": binned(4), "laplace": 0.5}, learns=True),
    "supervised_bins": Spec("y ~ x + z", {"family": binned("mdl"), "laplace": 0.5}, learns=True),
    "given_bins": Spec("y ~ x", {"family": binned([-9, -1, 0, 1, 9])}),
    "joint_factor": Spec("y ~ f:g + n", {"laplace": 1}),
    "joint_normal": Spec("y ~ joint(x, z) + f"),
    "terms": Spec("y ~ log(z) + I(x^2) + factor(n > 2)"),
    "learned_terms": Spec("y ~ scale(x) + cut(z, 3) + f", {"laplace": 1}, learns=True),
    "lda": Spec("y ~ x + z + f", method="lda"),
    "qda": Spec("y ~ x + z + g", method="qda"),
    "tan": Spec("y ~ x + z + f + g", method="tan", learns=True),
}


def each_spec(keep=lambda spec: True):
    names = [name for name, spec in SPECS.items() if keep(spec)]
    return pytest.mark.parametrize("spec", [SPECS[name] for name in names], ids=names)


def pieces(frame, size):
    return [frame[start : start + size] for start in range(0, len(frame), size)]
