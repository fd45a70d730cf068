"""The command line: python -m pipeline. Heavy imports wait until they are needed, so --help and errors are quick."""

import argparse
import shlex
import sys
import textwrap
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from pipeline.config.catalogue import Catalogue
from pipeline.config.hydra_names import REFUSED_OPTIONS
from sim.errors import InputError, unknown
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
    """Carry out a command line, and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    program = "paclab" if Path(sys.argv[0]).stem == "paclab" else "python -m pipeline"
    if words[:1] == ["replay"]:
        return exit_code(lambda: _replay(program, words[1:]))
    return exit_code(lambda: _run(program, words))


def _run(program: str, words: list[str]) -> int:
    """Play a sweep, print its settings, or open a game for the keyboard."""
    plays = words[:1] == ["play"]
    arguments = _parser(program).parse_intermixed_args(words[1:] if plays else words)
    _check_options(arguments)

    from pipeline.config.compose import read_sweep

    config_dir = arguments.config_dir[0].expanduser() if arguments.config_dir else None
    configs, written = read_sweep(arguments.overrides, arguments.multirun, config_dir)
    command = f"{program} {shlex.join(words)}"
    if arguments.cfg:
        print("---\n".join(_as_yaml(config, arguments.package) for config in configs), end="")
        return 0
    if plays:
        from pipeline.sweep.idle import idle_keys_in_play, report_idle
        from pipeline.viewer.play import play

        if len(configs) > 1:
            raise InputError("play takes one set-up, not a sweep.")
        report_idle(idle_keys_in_play(written, configs[0]))
        play(configs[0], command)
        return 0

    from pipeline.sweep.session import run_sweep

    failures = run_sweep(configs, command, written).failures
    next_command = "paclab-analysis" if program == "paclab" else "python -m analysis"
    if configs[0].out != "outputs":
        next_command += f" {shlex.quote(configs[0].out)}"
    print(f"Next: {next_command}")
    return 1 if failures else 0


def _check_options(arguments: argparse.Namespace) -> None:
    for (option, *_), advice in REFUSED_OPTIONS.items():
        if getattr(arguments, option) is not None:
            raise InputError(f"paclab does not take Hydra's {option}. {advice}")
    if arguments.cfg not in (None, "job"):
        raise InputError(f"paclab has no --cfg {arguments.cfg}. --cfg job prints every setting.")
    if (arguments.resolve or arguments.package) and not arguments.cfg:
        raise InputError("--resolve and --package go with --cfg job.")
    if arguments.run and arguments.multirun:
        raise InputError("--run asks for a single run, and -m for a sweep. Leave one out.")
    if len(arguments.config_dir) > 1:
        raise InputError("--config-dir takes one folder. Put all your YAML files in it.")


def _as_yaml(config: Any, package: str | None) -> str:
    """The config, or the part of it that a dotted key names."""
    from pipeline.config.schema import as_plain_data

    node = as_plain_data(config)
    if package and package != "_global_":
        for name in package.split("."):
            if not isinstance(node, dict) or name not in node:
                raise unknown("--package", name, node if isinstance(node, dict) else [])
            node = node[name]
    return msgspec.yaml.encode(node).decode()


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
    parser.add_argument("-c", "--cfg", metavar="job", help="print every setting instead of running")
    folders: dict[str, Any] = {"type": Path, "action": "append", "default": [], "dest": "config_dir"}
    parser.add_argument("--config-dir", metavar="DIR", help="a folder with your own YAML files", **folders)
    # The rest of Hydra's options would not fit the screen.
    add_hidden = partial(parser.add_argument, help=argparse.SUPPRESS)
    add_hidden("-cd", **folders)
    add_hidden("-p", "--package")
    add_hidden("-r", "--run", action="store_true")
    add_hidden("--resolve", action="store_true")  # what is printed is always resolved
    for names in REFUSED_OPTIONS:
        add_hidden(*names, dest=names[0], nargs="?", const="")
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
    """The entry point of the `paclab` command."""
    run_program(main)


if __name__ == "__main__":
    script()
