"""What transforms learn, pass by pass."""

from dataclasses import replace

import numpy as np
import pytest

from tests.formula.support import taught
from tests.support import mixed

DATA = mixed(200)


def test_a_transform_inside_another_learns_after_it():
    design = taught("y ~ cut(scale(z), 3) + scale(n)", DATA[:70], DATA[70:])
    scaled = (DATA.z - DATA.z.mean()) / DATA.z.std()
    np.testing.assert_allclose(design.learned["scale(Q('n'))"], [DATA.n.mean(), DATA.n.std()])
    np.testing.assert_allclose(
        design.learned["cut(scale(Q('z')), 3.0)"], [scaled.min(), scaled.max()]
    )


@pytest.mark.parametrize("state", [None, (), (1.0,), (0.0, 0.0), ("a", 1.0), (np.nan, 1.0)])
def test_a_state_that_cannot_be_used_is_found(state):
    design = taught("y ~ scale(z)", DATA[:70], DATA[70:])
    design.check_learned()
    with pytest.raises(ValueError, match="state"):
        replace(design, learned={"scale(Q('z'))": state}).check_learned()
