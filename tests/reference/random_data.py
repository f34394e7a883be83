"""Random mixed data sets, and how far bayesnb is from e1071 on them.

python -m tests.reference.random_data          print the largest difference
python -m tests.reference.random_data FOLDER   write the data for random_data.R
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import bayesnb as nb
from tests.support import r_output

SEEDS = range(200)
HELD_OUT = 4


def random_case(seed):
    """Data whose first rows are held out, and a `laplace`, on which e1071 is sound.

    Every class has enough rows for a spread and too few for the empty-cell rules to differ.
    RandomState's stream is frozen, so the data is the same in every NumPy.
    """
    random = np.random.RandomState(seed)
    classes = random.randint(2, 7)
    trained = np.repeat(np.arange(classes), random.randint(12, 150, classes))
    group = np.append(random.randint(classes, size=HELD_OUT), random.permutation(trained))
    frame = pd.DataFrame({"y": [f"class{k}" for k in group]})
    for position in range(random.randint(1, 10)):
        make = (_normal, _skewed, _count, _text, _text)[random.randint(5)]
        missing = random.rand(len(group)) < random.choice([0, 0.05, 0.25])
        frame[f"v{position}"] = pd.Series(make(random, group, classes)).mask(missing)
    return frame, float(random.choice([0, 0, 0.5, 1, 3]))


def _normal(random, group, classes):
    values = random.normal(random.randn(classes)[group], random.uniform(0.5, 2, classes)[group])
    return (values + random.choice([0, 10, -1000])) * 10 ** random.uniform(-4, 4)


def _skewed(random, group, classes):
    return random.gamma(random.uniform(1.5, 5, classes)[group])


def _count(random, group, classes):
    return random.poisson(random.uniform(3, 12, classes)[group])


def _text(random, group, classes):
    bounds = random.dirichlet(np.full(random.randint(2, 10), 0.7), classes).cumsum(axis=1)
    return [f"level{k}" for k in (random.rand(len(group), 1) > bounds[group, :-1]).sum(axis=1)]


def differences():
    """The largest difference from e1071's posteriors, by seed."""
    expected, largest = r_output("random_data"), {}
    for seed in SEEDS:
        frame, laplace = random_case(seed)
        fit = nb.naive_bayes("y ~ .", frame[HELD_OUT:], laplace=laplace)
        with warnings.catch_warnings():
            # A held-out row may have a level that no training row has.
            warnings.simplefilter("ignore", nb.BayesnbWarning)
            posterior = fit.predict(frame[:HELD_OUT], type="raw")
        largest[seed] = np.abs(posterior.to_numpy() - expected[str(seed)]).max()
    return pd.Series(largest)


def write(folder):
    for seed in SEEDS:
        frame, laplace = random_case(seed)
        frame = frame.assign(held_out=frame.index < HELD_OUT, laplace=laplace)
        frame.to_csv(folder / f"{seed}.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write(Path(sys.argv[1]))
    else:
        found = differences()
        print(f"Largest difference in {len(found)} data sets: {found.max(skipna=False):.2g}")
