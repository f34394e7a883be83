"""The classifiers that `method=` takes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

from bayesnb.classifiers.auto_bayes import AutoBayesFit, auto_bayes
from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.discriminant import QdaFit, qda
from bayesnb.classifiers.lda import LdaFit, lda
from bayesnb.classifiers.naive_bayes import NaiveBayesFit, naive_bayes
from bayesnb.classifiers.rda import RdaFit, rda
from bayesnb.classifiers.tan import TanFit, tan
from bayesnb.core.errors import show, show_all

CLASSIFIERS: dict[Callable[..., Fit], type[Fit]] = {
    naive_bayes: NaiveBayesFit,
    auto_bayes: AutoBayesFit,
    lda: LdaFit,
    qda: QdaFit,
    tan: TanFit,
    rda: RdaFit,
}
MethodLike: TypeAlias = (
    Literal["naive_bayes", "naiveBayes", "auto_bayes", "lda", "qda", "tan", "rda"]
    | Callable[..., Fit]
)


def result_class(method: object) -> type[Fit]:
    """Of one of our functions itself, or its name; never of a function that merely has the name."""
    names = {result.method.name: result for result in CLASSIFIERS.values()}
    # klaR's partimat spells it as e1071 does.
    wanted = "naive_bayes" if method == "naiveBayes" else method
    for function, result in CLASSIFIERS.items():
        if wanted is function or wanted == result.method.name:
            return result
    given = "one of bayesnb.r or of your own" if callable(method) else show(method)
    raise ValueError(
        f"method is one of {show_all(names)}, or bayesnb's function of that name; not {given}. "
        "For klaR's NaiveBayes or caret's 'nb' write method='naive_bayes', with kernel= for "
        "usekernel= and laplace= for fL=."
    )
