"""The command line: python -m pipeline."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from sim.errors import exit_code

USAGE = """\
examples:
  %(prog)s agent=neat ai=vector -m seed=0-9      ten runs on all cores
  %(prog)s agent=neat,greedy ghosts=aipac -m     compare two agents
  %(prog)s experiment=aipac AIType=Windowed      the published set-up
  %(prog)s maze.path=mine.txt --cfg job          show every setting

groups:
{groups}

Any other setting is key=value too, such as evolution.generations=500.
"""


def main(argv: Sequence[str] | None = None) -> int:
    return exit_code(lambda: _sweep(list(sys.argv[1:] if argv is None else argv)))


def _sweep(argv: list[str]) -> int:
    from pipeline.config.catalogue import Catalogue

    as_script = Path(sys.argv[0]).stem == "paclab"
    program = "paclab" if as_script else "python -m pipeline"
    catalogue = Catalogue()
    groups = "\n".join(f"  {group + '=':12}{', '.join(catalogue.options(group))}" for group in sorted(catalogue.groups))
    parser = argparse.ArgumentParser(
        program,
        usage="%(prog)s [key=value ...] [-m]",
        description="Run Pac-Man experiments. Each run writes Parquet logs below outputs/.",
        epilog=USAGE.format(groups=groups),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("overrides", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("-m", "--multirun", action="store_true", help="run every combination of the values")
    parser.add_argument("-c", "--cfg", choices=["job"], help="print the settings instead of running")
    parser.add_argument("--config-dir", type=Path, metavar="DIR", help="a folder with your own YAML files")
    arguments = parser.parse_intermixed_args(argv)

    import msgspec

    from pipeline.config.compose import compose_sweep

    configs = compose_sweep(arguments.overrides, arguments.multirun, arguments.config_dir)
    if arguments.cfg:
        print("---\n".join(msgspec.yaml.encode(config).decode() for config in configs), end="")
        return 0

    from pipeline.sweep.session import run_sweep

    failures = run_sweep(configs, f"{program} {shlex.join(argv)}")
    analysis, out = "paclab-analysis" if as_script else "python -m analysis", configs[0].out
    print(f"Next: {analysis} {shlex.quote(out) if out != 'outputs' else ''}".rstrip())
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
