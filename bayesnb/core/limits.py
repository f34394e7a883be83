"""Sizes past which input is refused at once, each far above real use."""

from bayesnb.core.errors import DataError

FORMULA_CHARACTERS = 500_000
FORMULA_NESTING = 50
CLASSES = 10_000
JOINT_LEVELS = 1_000_000
BINS = 10_000
# Different words and phrases in one words() term, however rare.
WORDS = 10_000_000
# Classes times levels of one factor, classes times columns squared of one covariance term,
# and rows times terms times classes of one explanation.
TABLE_CELLS = 100_000_000
MODEL_FILE_BYTES = 1_000_000_000


def enforce(size: int, limit: int, what: str, remedy: str) -> None:
    if size > limit:
        raise DataError(f"Too many {what}: {size:,}, and the limit is {limit:,}. {remedy}")
