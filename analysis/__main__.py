"""The command line: python -m analysis."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from analysis.loading import load
from analysis.page import write_page
from analysis.report import report_sections
from analysis.scores import score_table
from analysis.setups import group_runs
from sim.errors import exit_code


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m analysis", description="Compare the runs in a folder.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path("outputs"), help="default: outputs")
    return exit_code(lambda: _report(parser.parse_args(argv).folder.expanduser()))


def _report(folder: Path) -> int:
    results = load(folder)
    for path, reason in results.left_out.items():
        print(f"Left out {path}: {reason}", file=sys.stderr)
    setups = group_runs(results.stored)
    print(score_table(setups).as_text(), flush=True)
    page = write_page(folder / "report", "paclab report", report_sections(setups), left_out=results.left_out)
    print(f"\nReport: {page}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
