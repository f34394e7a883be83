"""Editing a model file as someone who knows the format would, and code of a user's own."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np

import bayesnb as nb


def write_signed(path, document):
    """Write `document` with the checksum that its model now needs."""
    body = json.dumps(document["model"], sort_keys=True, separators=(",", ":"))
    path.write_text(json.dumps(document | {"sha256": hashlib.sha256(body.encode()).hexdigest()}))


def saved(fit, path):
    fit.save(path)
    return json.loads(path.read_text())


def tolerance(fit):
    """Kernel densities are looked up in tables, which promise no more than this."""
    return 0.002 if "kde" in getattr(fit, "families", {}).values() else 1e-9


def half(values):
    return values / 2


@dataclass(frozen=True)
class exponential(nb.families.Parametric):
    shift: float = 0.0

    support = nb.families.Support(low=0)

    def parameters(self, mean, sd):
        return {"rate": 1 / (mean + self.shift)}

    def log_density(self, x, rate):
        return np.log(rate) - rate * x
