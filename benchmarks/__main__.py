"""make bench: paclab beside its peers. Name sections to run only those. docs/speed.md says what each row counts."""

import sys
from collections.abc import Iterator

from tabulate import tabulate

from benchmarks.engine import engine_rate
from benchmarks.measure import LARGE, command, episode_ticks, evolution, peer, search_ticks, whole_run
from benchmarks.peers import env_steps
from sim.envs import PacManEnv
from sim.mazes.layout import STEP, TILE

Rows = Iterator[dict[str, str]]

PUBLISHED = "experiment=aipac ghosts=aipac"
VECTOR_INPUTS = 118  # of ai=vector in that set-up
# Ticks per CPU second of the original C++, recorded once: it is not built here.
ORIGINAL = {
    "ai=windowed": 166e3,
    "ai=global": 812e3,
    "ai=vector": 304e3,
    "ai=console": 43e3,
    "ai=console inputs.composite_scheme=all_layers": 8e3,
}


def rate(value: float) -> str:
    """A rate to three digits, in thousands or millions if it is large."""
    if value >= 1e6:
        return f"{value / 1e6:.3g} M"
    if value >= 1e3:
        return f"{value / 1e3:.3g} k"
    return f"{value:.3g}"


def versus(work: str, ours: float, name: str, theirs: float) -> dict[str, str]:
    """A row that sets paclab's rate beside a peer's."""
    decimals = 1 if ours < 10 * theirs else 0
    return {
        "per CPU second": work,
        "paclab": rate(ours),
        "peer": name,
        "its rate": rate(theirs),
        "ratio": f"{ours / theirs:,.{decimals}f}x",
    }


def peers() -> Rows:
    """The engine, the environment, evolution and capture, each beside another library."""
    engine = engine_rate()
    jumanji = peer("jumanji_steps")
    yield versus(f"engine steps, {engine.ghosts_out:.2f} ghosts out", engine.ticks, "Jumanji", jumanji)
    yield versus("the same, in tiles moved", engine.ticks * STEP / TILE, "Jumanji", jumanji)
    env = PacManEnv(ghosts="aipac", rules={"release": "schedule", "release_ticks": 1})
    yield versus("environment steps", env_steps(env), "ALE", peer("ale_steps"))
    ticks, generations = evolution(f"{PUBLISHED} ai=vector evolution.generations=100")
    theirs = peer("neat_generations", VECTOR_INPUTS, round(ticks / generations))
    yield versus("generations", generations, "neat-python", theirs)

    seconds, moves = whole_run("game=capture episodes=4000")
    yield versus("capture moves", moves / seconds, "edq-pacai", peer("pacai_moves"))


def encodings() -> Rows:
    """Evolution with each encoding, beside the original C++."""
    for ai, theirs in ORIGINAL.items():
        ours, _ = evolution(f"{PUBLISHED} {ai} evolution.generations=100")
        yield versus(f"ticks, {ai}", ours, "C++, recorded", theirs)


def agents() -> Rows:
    """The speed of each built-in agent, on the usual maze and on a large one."""
    pairings = (
        "greedy ghosts=aipac",
        "tour",
        *(f"fsm ghosts={kind}" for kind in ("aipac", "greedy", "astar", "planner")),
    )
    for pairing in pairings:
        usual, large = (episode_ticks(f"agent={pairing} {maze}", 100) for maze in ("", LARGE))
        yield {"ticks per CPU second": f"agent={pairing}", "usual maze": rate(usual), "10x area": rate(large)}
    for pairing in ("mcts ghosts=aipac", "mcts_textbook ghosts=aipac"):
        usual, large = (search_ticks(f"agent={pairing} rules.max_ticks=1000 {maze}") for maze in ("", LARGE))
        yield {
            "ticks per CPU second": f"agent={pairing}, simulated",
            "usual maze": rate(usual),
            "10x area": rate(large),
        }


def cores() -> Rows:
    """Whole commands on one core and on two."""
    for overrides in (
        "seed=0-5 evolution.generations=2500 evolution.stop_at_ceiling=false -m",
        "ai=sensors ghosts=aipac evolution.generations=80",
        f"{PUBLISHED} evolution.generations=600",
        "evolution.generations=4000 evolution.stop_at_ceiling=false",
    ):
        one, two = (command(f"{overrides} launcher.workers={workers}").seconds for workers in (1, 2))
        yield {"command": overrides, "one core": f"{one:.1f} s", "two": f"{two:.1f} s", "ratio": f"{one / two:.2f}x"}


def scale() -> Rows:
    """The time and memory of one run as its population, its length and its maze grow."""
    no_early_stop = "evolution.stop_at_ceiling=false"
    usual = f"{no_early_stop} evolution.generations=500"
    for name, overrides in {
        "two generations": "evolution.generations=2",
        "500 generations": usual,
        "10x population": f"{usual} evolution.population=1500",
        "10x generations": f"{no_early_stop} evolution.generations=5000",
        "10x maze area": f"{usual} {LARGE}",
    }.items():
        seconds, megabytes = command(f"{overrides} launcher.workers=1")
        yield {"one run on one core": name, "start to exit": f"{seconds:.1f} s", "memory": f"{megabytes:.0f} MB"}


SECTIONS = {section.__name__: section for section in (peers, encodings, agents, cores, scale)}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(tabulate(list(SECTIONS[name]()), "keys", "github", disable_numparse=True), end="\n\n", flush=True)
