"""make bench: paclab beside its peers. Name sections to run only those. docs/speed.md says what each row counts."""

import sys
import tempfile
from collections.abc import Iterator

from tabulate import tabulate

from benchmarks.engine import engine_rate
from benchmarks.measure import LARGE, command, episode_ticks, evolution, peer, search_ticks, whole_run
from benchmarks.peers import env_steps
from benchmarks.users import ROOT, capture_steps, documented_agent, tested_ticks, training_ticks, vector_steps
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
    decimals = (ours < 10 * theirs) + (ours < theirs)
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


def vectors() -> Rows:
    """The vector environments, beside Jumanji's Pac-Man and pacai's capture."""
    jumanji = peer("jumanji_steps")
    for ai in ("global", "vector", "windowed", "sensors", "console"):
        yield versus(f"steps, ai={ai}", vector_steps(ai=ai), "Jumanji", jumanji)
    yield versus("steps, ai=vector, same-step resets", vector_steps(autoreset_mode="SameStep"), "Jumanji", jumanji)
    new_mazes = vector_steps(maze="random", maze_seed="episode")
    yield versus("steps, ai=vector, a new maze each episode", new_mazes, "Jumanji, one maze", jumanji)
    pacai = peer("pacai_moves")
    yield versus("capture moves, self-play", capture_steps(), "edq-pacai", pacai)
    yield versus("capture moves, against baseline", 2 * capture_steps(opponent="baseline"), "edq-pacai", pacai)
    yield versus("capture moves, a new map each match", capture_steps(maze="random"), "edq-pacai, one map", pacai)


def users() -> Rows:
    """Users' own learners, encodings, ghosts and agents, each beside the nearest built-in part."""

    def beside(work: str, theirs: float, name: str, ours: float) -> dict[str, str]:
        cells = {"a user's": rate(theirs), "built in": name, "its rate": rate(ours), "share": f"{theirs / ours:.0%}"}
        return {"ticks per CPU second": work} | cells

    for ai, population, replicates in (("vector", 150, 5), ("windowed", 150, 5), ("sensors", 60, 8)):
        game = f"ghosts=aipac ai={ai} evolution.replicates={replicates}"
        evaluated = training_ticks(f"{game} agent={ROOT}/benchmarks/climber.py:Climber agent.population={population}")
        yield beside(f"task.evaluate, ai={ai}", evaluated, "neat", training_ticks(f"{game} evolution.generations=100"))
    radar, ambush = f"{ROOT}/examples/radar.py:Radar", f"{ROOT}/examples/ambush.py:Ambush"
    game = "agent=cmaes ghosts=aipac control.enforce_intersections=false control.moves=legal evolution.generations=30"
    yield beside(
        "Radar, in training", training_ticks(f"{game} ai={radar}"), "sensors", training_ticks(f"{game} ai=sensors")
    )
    yield beside("Radar, 1,024 environments", vector_steps(ai=radar), "sensors", vector_steps(ai="sensors"))
    theirs, ours = (training_ticks(f"evolution.generations=100 ghosts={each}") for each in (ambush, "astar"))
    yield beside("Ambush, in training", theirs, "astar", ours)
    yield beside("Ambush, 1,024 environments", vector_steps(ghosts=ambush), "astar", vector_steps(ghosts="astar"))
    with tempfile.TemporaryDirectory() as folder:
        file = documented_agent(folder)
        fsm = tested_ticks("ghosts=aipac agent=fsm", 50_000)
        yield beside("Mine, plain", tested_ticks(f"ghosts=aipac agent={file}:Mine", 5000), "fsm", fsm)
        yield beside("Mine, compiled", tested_ticks(f"ghosts=aipac agent={file}:Quick", 50_000), "fsm", fsm)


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


SECTIONS = {section.__name__: section for section in (peers, vectors, users, encodings, agents, cores, scale)}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(tabulate(list(SECTIONS[name]()), "keys", "github", disable_numparse=True), end="\n\n", flush=True)
