"""Time bayesnb beside its peers, and print the table as reStructuredText."""

import argparse
import re
import sys
from dataclasses import replace
from functools import partial

from tests.benchmarks import models, workflow
from tests.benchmarks.data import make
from tests.benchmarks.measure import require_agreement
from tests.benchmarks.peers import rscript
from tests.benchmarks.report import machine, milliseconds, table

HEADER = ["Job", "Size", "ms", "MB", "Fastest peer", "Its ms", "Its MB", "Ratio", "Target"]


def run(job, seed=0):
    """A row of the table for each of the job's steps."""
    data = make(job.shape, seed)
    new_rows = job.new_rows or len(data.y)
    answer, results = job.ours.answer(data, new_rows), []
    for peer in job.peers:
        if peer.is_available:
            check = partial(
                require_agreement, job.name, peer.name, answer, tolerance=peer.tolerance
            )
            results.append((peer.name, peer.compete(data, new_rows, check)))
    steps = [": fit", ": posteriors"] if job.ours.predict else [""]
    for i, ours in enumerate(job.ours.measures(data, new_rows)):
        if job.targets[i] is not None:
            row = [
                job.name + steps[i],
                str(job.shape),
                milliseconds(ours.seconds),
                f"{ours.megabytes:.0f}",
            ]
            yield row + _against(
                ours, [(theirs[i], name) for name, theirs in results], job.targets[i]
            )


def _against(ours, peers, target):
    if not peers:
        return ["none", "", "", "", ""]
    theirs, name = min(peers)
    ratio = theirs.seconds / ours.seconds
    verdict = f"{target:.2g}{'' if ratio >= target else ', **missed**'}" if target else "none"
    return [
        name,
        milliseconds(theirs.seconds),
        f"{theirs.megabytes:.0f}",
        f"{ratio:.2f}" if ratio < 2 else f"{ratio:.1f}",
        verdict,
    ]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run the jobs whose names match")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-peers", action="store_true")
    for size in ("rows", "predictors", "classes", "levels"):
        parser.add_argument(f"--{size}", type=int, help="instead of each job's own")
    arguments = parser.parse_args()
    sizes = {k: v for k, v in vars(arguments).items() if v and hasattr(models.BIG, k)}
    if not rscript():
        print("R's peers are left out: no Rscript on PATH or in BAYESNB_RSCRIPT.", file=sys.stderr)
    rows = []
    for job in models.JOBS + workflow.JOBS:
        if re.search(arguments.pattern, job.name):
            peers = () if arguments.no_peers else job.peers
            for row in run(
                replace(job, shape=replace(job.shape, **sizes), peers=peers), arguments.seed
            ):
                print(" | ".join(row), file=sys.stderr)
                rows.append(row)
    print(table(HEADER, rows), machine(), sep="\n\n")


if __name__ == "__main__":
    main()
