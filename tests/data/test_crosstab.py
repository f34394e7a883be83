"""Columns side by side are paired by label, or by position where there are no labels."""

import pandas as pd
import pytest

import bayesnb as nb
from bayesnb.data.crosstab import side_by_side

NUMBERED = pd.Series(list("abc"))


@pytest.mark.parametrize(
    "labels", [[7, 2, 40], list("zyx"), [0, 0, 1], pd.MultiIndex.from_product([[1], [2, 1, 0]])]
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_numbering_pairs_by_position(labels, step):
    labelled = pd.Series(list("abc"), labels)
    arrays, index = side_by_side([("p", NUMBERED), ("a", labelled), ("w", list("abc"))][::step])
    assert [list(array) for array in arrays] == [list("abc")] * 3
    assert index.equals(labelled.index)


def test_a_reordering_is_ambiguous_and_both_remedies_work():
    shuffled = NUMBERED[[2, 0, 1]]
    with pytest.raises(nb.DataError, match=r"to_numpy\(\).*reindex\(\)"):
        side_by_side([("p", NUMBERED), ("a", shuffled)])
    for mended, want in [(shuffled.to_numpy(), "cab"), (shuffled.reindex(NUMBERED.index), "abc")]:
        assert list(side_by_side([("p", NUMBERED), ("a", mended)])[0][1]) == list(want)


def test_other_labels_must_agree_and_are_not_sent_to_reindex():
    first, second = NUMBERED.set_axis([4, 5, 6]), NUMBERED.set_axis([7, 8, 9])
    with pytest.raises(nb.DataError, match=r"to_numpy\(\)\.$"):
        side_by_side([("w", NUMBERED), ("p", first), ("a", second)])
