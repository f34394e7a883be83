"""The distributions that a predictor can have within a class, as `family=` takes them."""

from bayesnb.families.base import Family
from bayesnb.families.bernoulli import bernoulli
from bayesnb.families.binned import binned
from bayesnb.families.categorical import categorical
from bayesnb.families.complement import complement
from bayesnb.families.gaussian import gaussian
from bayesnb.families.kde.family import kde
from bayesnb.families.lognormal import lognormal
from bayesnb.families.multinomial import multinomial
from bayesnb.families.parametric import Parametric
from bayesnb.families.poisson import poisson
from bayesnb.families.support import Support

__all__ = [
    "Family",
    "Parametric",
    "Support",
    "bernoulli",
    "binned",
    "categorical",
    "complement",
    "gaussian",
    "kde",
    "lognormal",
    "multinomial",
    "poisson",
]
