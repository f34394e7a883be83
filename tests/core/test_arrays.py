import numpy as np
import pytest

from bayesnb.core.arrays import product
from tests.support import close


@pytest.mark.parametrize("rows", [0, 1, 10_000, 10_001, 20_000, 34_567])
def test_a_product_in_panels_is_the_product(rows):
    random = np.random.default_rng(rows)
    coefficients, cells = random.normal(size=(5, 20)), random.normal(size=(20, rows))
    close(product(coefficients, cells), coefficients @ cells, 1e-12)
