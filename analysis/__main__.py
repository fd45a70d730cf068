"""The command line: python -m analysis."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from sim.program import exit_code, run_program

EXAMPLES = """\
examples:
  %(prog)s                                   compare the runs in outputs/
  %(prog)s results --where ghosts=aipac --by ai
  %(prog)s paper --quick                     the published tables; see paper --help
"""
PAPER_TABLES = ("inputs", "encodings", "flags", "agents", "ghosts", "capture", "transfer", "topology")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    program = "paclab-analysis" if Path(sys.argv[0]).stem == "paclab-analysis" else "python -m analysis"
    return exit_code(lambda: _paper(program, words[1:]) if words[:1] == ["paper"] else _report(program, words))


def _parser(program: str, description: str, epilog: str | None = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        program, None, description, epilog, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "folder",
        nargs="?",
        type=lambda text: Path(text).expanduser(),
        default="outputs",
        metavar="FOLDER",
        help="default: outputs",
    )
    return parser


def _report(program: str, words: list[str]) -> int:
    parser = _parser(program, "Compare the runs in a folder, and write FOLDER/report/index.html.", EXAMPLES)
    parser.add_argument("--by", action="append", default=[], metavar="KEYS", help="name and order set-ups by these")
    parser.add_argument("--where", action="append", default=[], metavar="KEY=VALUES", help="keep these runs; != drops")
    arguments = parser.parse_args(words)

    from analysis.loading import load
    from analysis.page import write_page
    from analysis.report import games_warning, report_sections, summary_tables
    from analysis.setups import filter_runs, group_runs

    results = load(arguments.folder)
    for path, reason in results.left_out.items():
        print(f"Left out {path}: {reason}", file=sys.stderr)
    runs = filter_runs(results.stored, arguments.where)
    setups = group_runs(runs, [key for keys in arguments.by for key in keys.split(",")])
    print(*(table.as_text() for table in summary_tables(setups)), sep="\n\n", flush=True)
    if warning := games_warning(setups):
        print(f"\n{warning}", flush=True)
    summary = [f"Runs: {len(runs)}. Set-ups: {len(setups)}.", *(f"Only runs with {each}." for each in arguments.where)]
    context = {"summary": summary, "warning": warning, "left_out": results.left_out}
    page = write_page(arguments.folder / "report", "paclab report", report_sections(setups), **context)
    print(f"\nReport: {page}")
    return 0


def _paper(program: str, words: list[str]) -> int:
    parser = _parser(
        f"{program} paper", "Run what is missing of the published experiments, and write FOLDER/paper/index.html."
    )
    parser.add_argument("--quick", action="store_true", help="tiny budgets, to see that it all works")
    parser.add_argument("--table", action="append", choices=PAPER_TABLES, help="only this table")
    parser.add_argument("--maze", metavar="PATH", help="the folder with AIPac's Resources, or another maze")
    parser.add_argument("--capture-maze", metavar="PATH", help="defaultCapture.lay, or another map")
    arguments = parser.parse_args(words)

    from analysis.paper import Mazes, write_paper

    mazes = Mazes(arguments.maze, arguments.capture_maze)
    print(f"\nPaper: {write_paper(arguments.folder, arguments.table or PAPER_TABLES, mazes, arguments.quick)}")
    return 0


def script() -> None:
    """The entry point of the whole process."""
    run_program(main)


if __name__ == "__main__":
    script()
