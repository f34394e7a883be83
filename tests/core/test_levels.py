"""Levels that are joined a piece at a time."""

import pickle

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesnb.core.levels import in_order, sort_key
from bayesnb.data.columns import read_factor

TEXT, NUMBERS = st.text("aAbé_ 1", max_size=3), st.integers(-9, 30)
PIECES = st.sampled_from([TEXT, NUMBERS, TEXT.map(str.encode)]).flatmap(
    lambda labels: st.lists(st.lists(labels, max_size=8), min_size=2, max_size=6)
)


@pytest.fixture(scope="module", params=[0, 100], ids=["merged in order", "sorted afresh"])
def either_way(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bayesnb.core.levels._FEW", request.param)
        yield


@pytest.mark.usefixtures("either_way")
@given(PIECES, st.sampled_from([object, "category"]))
def test_pieces_join_to_the_levels_of_the_whole(pieces, dtype):
    def levels_of(cells):
        return read_factor(pd.Series(cells, dtype=dtype), "f").levels

    union = levels_of(pieces[0])
    for more in map(levels_of, pieces[1:]):
        before, (union, (here, there)) = union, union.joined(more)
        assert tuple(union.labels[i] for i in here) == before.labels
        assert tuple(union.labels[i] for i in there) == more.labels
    whole = levels_of([cell for piece in pieces for cell in piece])
    assert set(union.labels) == set(whole.labels)
    if dtype is object or not isinstance([*whole.labels, 0][0], bytes):
        assert union.labels == whole.labels
    assert pickle.loads(pickle.dumps(union)) == union
    sides = list(map(levels_of, pieces))
    at_once, places = sides[0].joined(*sides[1:])
    assert [tuple(at_once.labels[i] for i in own) for own in places] == [x.labels for x in sides]
    assert set(at_once.labels) == set(whole.labels)
    if dtype is object or not isinstance([*whole.labels, 0][0], bytes):
        assert at_once.labels == whole.labels


@given(st.sets(TEXT) | st.sets(NUMBERS | st.floats(-5, 5)) | st.sets(TEXT | NUMBERS))
def test_both_ways_to_sort_agree(labels):
    assert list(in_order(labels)) == sorted(labels, key=sort_key)


def test_bytes_sort_and_match_as_their_text():
    levels = read_factor([b"b", b"A", b"a"], "f").levels
    assert levels.labels == (b"a", b"A", b"b")
    assert [levels.find(label) for label in ("b", b"b", "c")] == [2, 2, -1]
