"""The command line: python -m pipeline. Heavy imports wait until they are needed, so --help and errors are quick."""

import argparse
import shlex
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

from pipeline.config.catalogue import Catalogue
from sim.errors import InputError
from sim.program import exit_code, run_program

EXAMPLES = """\
examples:
  %(prog)s agent=neat ai=vector -m seed=0-9     ten runs on all cores
  %(prog)s agent=fsm,mcts ghosts=aipac -m       compare two agents
  %(prog)s game=capture team=mine.py            test your own team
  %(prog)s play ghosts=planner                  play with the keyboard
  %(prog)s replay RUN_FOLDER [--gif FILE]       watch a logged game

"""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    program = "paclab" if Path(sys.argv[0]).stem == "paclab" else "python -m pipeline"
    if words[:1] == ["replay"]:
        return exit_code(lambda: _replay(program, words[1:]))
    return exit_code(lambda: _run(program, words))


def _run(program: str, words: list[str]) -> int:
    plays = words[:1] == ["play"]
    arguments = _parser(program).parse_intermixed_args(words[plays:])

    import msgspec

    from pipeline.config.compose import compose_sweep

    configs = compose_sweep(arguments.overrides, arguments.multirun, arguments.config_dir)
    command = f"{program} {shlex.join(words)}"
    if arguments.cfg:
        print("---\n".join(msgspec.yaml.encode(config).decode() for config in configs), end="")
        return 0
    if plays:
        from pipeline.viewer.play import play

        if len(configs) > 1:
            raise InputError("play takes one set-up, not a sweep.")
        play(configs[0], command)
        return 0

    from pipeline.sweep.session import run_sweep

    analysis, out = "paclab-analysis" if program == "paclab" else "python -m analysis", configs[0].out
    failures = run_sweep(configs, command)
    print(f"Next: {analysis} {shlex.quote(out) if out != 'outputs' else ''}".rstrip())
    return 1 if failures else 0


def _parser(program: str) -> argparse.ArgumentParser:
    catalogue = Catalogue()
    groups = []
    for group in ("agent", "ai", "ghosts", "rules", "maze", "experiment", "team"):
        options = " ".join(option for option in catalogue.options(group) if not option.startswith("paper_"))
        groups.append(textwrap.fill(options, 79, initial_indent=f"{group + '=':12}", subsequent_indent=" " * 12))
    parser = argparse.ArgumentParser(
        program,
        usage="%(prog)s [play] [key=value ...] [-m]",
        epilog=EXAMPLES + "\n".join(groups),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("overrides", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("-m", "--multirun", action="store_true", help="run every combination of the values")
    parser.add_argument("--cfg", choices=["job"], help="print every setting instead of running")
    parser.add_argument("--config-dir", type=Path, metavar="DIR", help="a folder with your own YAML files")
    return parser


def _replay(program: str, words: list[str]) -> int:
    parser = argparse.ArgumentParser(f"{program} replay", description="Show a run's best test episode or match.")
    parser.add_argument("folder", type=Path, metavar="RUN_FOLDER")
    parser.add_argument("--gif", type=Path, metavar="FILE", help="write a GIF instead; needs no display")
    parser.add_argument("--episode", "--match", type=int, metavar="N", help="show this one instead")
    parser.add_argument("--phase", choices=["train", "validation", "test"])
    parser.add_argument("--generation", type=int, metavar="N", help="show this generation's best genome in training")
    arguments = parser.parse_args(words)

    from pipeline.viewer.replay import replay

    gif = arguments.gif and arguments.gif.expanduser()
    replay(arguments.folder.expanduser(), gif, arguments.episode, arguments.phase, arguments.generation)
    return 0


def script() -> None:
    run_program(main)


if __name__ == "__main__":
    script()
