"""Times tictally beside its peers and prints Markdown. Exits 1 if an answer is wrong or a command fails."""

import argparse
import sys
from pathlib import Path

import tables
from inputs import Inputs
from jobs import PEERS, TWINS, VARIANTS
from timing import Failure

SECTIONS = [(PEERS, tables.peers), (VARIANTS, tables.variants), (TWINS, tables.twins)]


def arguments() -> argparse.Namespace:
    names = [job.name for jobs, _ in SECTIONS for job in jobs]
    parser = argparse.ArgumentParser("run.sh", description=__doc__, epilog=f"rows: {', '.join(names)}")
    parser.add_argument("--data", type=Path, metavar="DIR", help="where inputs are kept (default: under target/)")
    parser.add_argument("--megabytes", type=int, default=300, metavar="N", help="least size of an input (default: 300)")
    parser.add_argument(
        "--only", type=lambda rows: rows.split(","), default=names, metavar="ROW,ROW", help="rows to run"
    )
    options = parser.parse_args()
    if unknown := set(options.only) - set(names):
        parser.error(f"no row is named {', '.join(sorted(unknown))}; --help lists them")
    if options.megabytes < 1:
        parser.error("--megabytes must be 1 or more")
    return options


def main() -> int:
    options = arguments()
    inputs = Inputs(options.data, options.megabytes)
    print(tables.machine(options.megabytes), flush=True)
    status = 0
    for jobs, table in SECTIONS:
        results = []
        for job in (job for job in jobs if job.name in options.only):
            print(f"timing {job.name}", file=sys.stderr)
            try:
                ours, *theirs = job.run(inputs)
                results.append((job, ours, theirs))
            except Failure as failure:
                print(f"{job.name} failed: {failure}", file=sys.stderr)
                status = 1
        if results:
            print(f"\n{table(results)}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
