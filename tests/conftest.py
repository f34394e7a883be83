import os
from pathlib import Path

import matplotlib
import pytest
from hypothesis import HealthCheck, settings
from matplotlib import pyplot

# The same examples on every run, and no test that depends on a time.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# For the examples in docstrings and vignettes too, which leave their figures open.
matplotlib.rcParams.update({"backend": "Agg", "figure.max_open_warning": 0})


@pytest.fixture(autouse=True)
def _no_open_figures():
    pyplot.close("all")


@pytest.fixture
def child_environment():
    """For a Python process that must import this checkout, and whose memory is not BLAS's."""
    return os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "OMP_NUM_THREADS": "2"}
