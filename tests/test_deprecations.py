"""Our own deprecated calls fail the tests."""

import warnings

import pytest


@pytest.mark.parametrize("kind", [DeprecationWarning, PendingDeprecationWarning, FutureWarning])
def test_a_deprecation_that_points_at_our_code_is_an_error(kind):
    with pytest.raises(kind):
        warnings.warn_explicit("Going away.", kind, "columns.py", 1, "bayesnb.data.columns")
