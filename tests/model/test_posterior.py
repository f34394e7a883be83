"""From scores to posteriors."""

import numpy as np
import pytest

from bayesnb.model.posterior import normalize


@pytest.mark.parametrize("rows", [1, 100])
@pytest.mark.parametrize(
    ("scores", "wanted"), [([0, -800, -np.inf], [1, 0, 0]), ([0, 0, -800], [0.5, 0.5, 0])]
)
def test_sure_and_tied_rows_are_exact(scores, wanted, rows):
    out = np.empty((3, rows))
    normalize(np.tile(np.array(scores, float)[:, None], rows), out)
    assert out.T.tolist() == [wanted] * rows
