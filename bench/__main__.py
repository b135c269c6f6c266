"""Run the benchmarks, or those named. Each prints a line a measurement, and one that falls short fails the run."""

import sys
from importlib import import_module

BENCHMARKS = {
    "import": "imports",
    "export": "exports",
    "label": "labels",
    "figures": "figures",
    "judge": "judging",
    "ingest": "ingest",
    "pages": "pages",
    "verify": "verify",
    "scale": "scale",
    "load": "load",
    "coverage": "coverage",
}

names = sys.argv[1:] or list(BENCHMARKS)
if unknown := [name for name in names if name not in BENCHMARKS]:
    sys.exit(f"There is no benchmark “{unknown[0]}”. Choose from: {', '.join(BENCHMARKS)}.")
short = 0
for name in names:
    for measurement in import_module(f"bench.{BENCHMARKS[name]}").run():
        print(f"{'ok   ' if measurement.met else 'SHORT'} {measurement.name}: {measurement.detail}", flush=True)
        short += not measurement.met
sys.exit(bool(short))
