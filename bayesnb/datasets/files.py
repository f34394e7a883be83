"""How a data set is stored: a compressed CSV, and the levels of its factors in order."""

import json
from pathlib import Path

import pandas as pd


def read_dataset(name: str, folder: Path = Path(__file__).parent / "data") -> pd.DataFrame:
    levels = json.loads((folder / f"{name}.levels.json").read_text(encoding="utf-8"))
    return pd.read_csv(
        folder / f"{name}.csv.gz",
        dtype={column: pd.CategoricalDtype(labels) for column, labels in levels.items()},
        keep_default_na=False,  # "None" is a level in some data
        na_values=[""],
    )
