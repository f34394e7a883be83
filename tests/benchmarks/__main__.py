"""Time bayesnb beside its peers, and print the tables of vignettes/benchmarks.rst."""

import argparse
import re
import sys
import time
import traceback
import warnings
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from tests.benchmarks import classifiers, growth, models, real, scale, workflow
from tests.benchmarks.data import make
from tests.benchmarks.measure import require_agreement, typical_round
from tests.benchmarks.report import machine, milliseconds, publish, ratio, table

JOBS = {
    "real": real.JOBS,
    "large": models.LARGE,
    "variants": models.VARIANTS,
    "small": models.SMALL_JOBS,
    "classifiers": classifiers.JOBS,
    "workflow": workflow.JOBS,
}
SECTIONS = [*JOBS, "streamed", "growth"]
SIZES = ("rows", "predictors", "classes", "levels")
HEADER = ["Job", "Size", "ms", "Fastest peer", "Its ms", "Ratio"]


def run(job, data, memory):
    """A row of the table for each of the job's steps."""
    peers = [peer for peer in job.peers if peer.is_available]
    for peer in set(job.peers) - set(peers):
        print(f"{job.name}: no Rscript has {peer.name} and jsonlite.", file=sys.stderr)
    names = [peer.name + " †" * (peer.tolerance is None) for peer in peers]
    rows = []
    with ExitStack() as stack:
        every = [stack.enter_context(x.entered(data, job.new_rows)) for x in (job.ours, *peers)]
        for step, suffix in enumerate([": fit", ": posteriors"] if job.ours.predict else [""]):
            ours, *theirs = typical_round([partial(entry.seconds, step) for entry in every])
            row, compared = [job.name + suffix, data.size, milliseconds(ours)], every[:1]
            if theirs:
                at = theirs.index(best := min(theirs))
                row += names[at], milliseconds(best), ratio(best, ours)
                compared.append(every[at + 1])
            else:
                row += "none", "", ""
            row += [f"{entry.megabytes(step):,.0f}" for entry in compared if memory]
            rows.append(row + [""] * (memory and not theirs))
        for peer, entry in zip(peers, every[1:], strict=True):
            if peer.tolerance is not None:
                answers = every[0].answer(), entry.answer()
                require_agreement(peer.name, *answers, peer.tolerance, peer.share)
    return rows[bool(job.new_rows) :]


def _rows(job, seed, memory):
    yield from run(job, make(job.shape, seed), memory)


def section(name, arguments):
    """Its header, and for each of its jobs a name and the rows to come."""
    if name == "streamed":
        return scale.HEADER, [(name, scale.rows_of_table(arguments.rows or scale.ROWS))]
    if name == "growth":
        return growth.HEADER, growth.jobs(arguments.jobs)
    sizes = {size: getattr(arguments, size) for size in SIZES if getattr(arguments, size)}
    jobs, memory = [], name == "large"
    for job in JOBS[name]:
        if re.search(arguments.jobs, job.name):
            peers = () if arguments.no_peers else job.peers
            job = replace(job, shape=replace(job.shape, **sizes), peers=peers)
            jobs.append((job.name, _rows(job, arguments.seed, memory)))
    return HEADER + ["MB", "Its MB"] * memory, jobs


def read_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--jobs", default="", help="run those whose names match this pattern")
    parser.add_argument("--write", action="store_true", help="put the tables in the page")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-peers", action="store_true")
    for size in SIZES:
        parser.add_argument(f"--{size}", type=int, help="instead of each job's own")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(unknown)}")
    if arguments.write and any(getattr(arguments, x) for x in ("jobs", "no_peers", *SIZES)):
        parser.error("--write takes whole sections, as they stand")
    return arguments


def main():
    arguments, failed = read_arguments(), []
    warnings.simplefilter("ignore")
    for name in arguments.sections or SECTIONS:
        (header, jobs), rows, start = section(name, arguments), [], time.perf_counter()
        for job, coming in jobs:
            try:
                for row in coming:
                    print(" | ".join(row), file=sys.stderr)
                    rows.append(row)
            except Exception:
                traceback.print_exc(limit=-2)
                failed.append(f"{name}: {job}")
        if rows:
            seconds = time.perf_counter() - start
            print(f"{name}, in {seconds:.0f} s", table(header, rows), sep="\n\n", end="\n\n")
            if arguments.write:
                publish(name, table(header, rows))
    print(machine())
    if arguments.write:
        publish("machine", machine())
    if failed:
        sys.exit(f"These failed, and are not in the tables: {'; '.join(failed)}.")


if __name__ == "__main__":
    main()
