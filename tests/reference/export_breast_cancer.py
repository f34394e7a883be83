"""Export scikit-learn's copy of the Wisconsin diagnostic data. Run from the repository's root."""

import json
from pathlib import Path

from sklearn.datasets import load_breast_cancer

FOLDER = Path("bayesnb/datasets/data")


def export():
    source = load_breast_cancer(as_frame=True)
    frame = source.data.rename(columns=lambda name: name.replace(" ", "_"))
    frame["diagnosis"] = source.target_names[source.target]
    gzip_without_date = {"method": "gzip", "mtime": 0}
    frame.to_csv(FOLDER / "breast_cancer.csv.gz", index=False, compression=gzip_without_date)
    levels = {"diagnosis": sorted(source.target_names.tolist())}
    (FOLDER / "breast_cancer.levels.json").write_text(json.dumps(levels) + "\n")


if __name__ == "__main__":
    export()
