"""Who plays a Pac-Man run's episodes, and how it is trained first."""

import contextlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from pipeline.learning.champion import Champion
from pipeline.learning.settings import setup_of, validation_seeds_of
from pipeline.learning.training import train, training_files
from pipeline.parts import part_of
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.results.tables import GENERATIONS, Episode, Generation, as_table, episode_rows
from pipeline.results.worker import Files, Worker
from pipeline.users import agent as users_agent
from pipeline.users.classes import IS_COMPILED, LEARNS, OBSERVES, ClassService
from pipeline.users.process import CodeFailed, UserProcess, naming_the_limit
from sim.compiler.program import Program
from sim.jit import Array
from sim.mazes.layout import Layout
from sim.pacman import episodes
from sim.pacman.inputs.options import frame_of
from sim.pacman.world import World, build_world
from sim.references import for_seed

# Each run has a core, and a result must not depend on how many a library finds.
ONE_THREAD = {"OMP_NUM_THREADS": "1"}

Layouts = dict[str, tuple[Layout, ...]]  # for "train" and for "test"


class Player(NamedTuple):
    """An agent that is ready for the test episodes, with what its training has left."""

    play: Callable[[Array], episodes.Outcomes]  # is given the episode seeds
    log: tuple[Episode, ...] = ()
    files: Files = {}  # noqa: RUF012
    state: Any = None  # for the checkpoints of the test episodes
    resumes: bool = True  # the test episodes of an earlier attempt still count


@contextmanager
def ready_player(run: Run, layouts: Layouts, world: World, worker: Worker) -> Iterator[Player]:
    """The run's agent, trained if it learns. `world` is that of the tests. A user's process lasts as long as this."""
    config = run.config
    if "agent" not in run.code:
        yield _built_in(run, layouts["train"], world, worker)
    elif IS_COMPILED in config.agent.traits:
        from sim.pacman.users.agent import compile_agent

        with _process(run, ClassService, compile_agent.__module__) as process, naming_the_limit():
            program = process.ask("program", seconds=config.answer_seconds, is_last=True)
        yield Player(partial(episodes.play, compile_agent(msgspec.convert(program, Program), world), world))
    elif LEARNS in config.agent.traits:
        with users_learner(run, layouts) as process:
            yield _trained(run, process, layouts["train"], world, worker)
            process.end_round()
    else:
        setup = setup_of(config, layouts["test"])
        with _process(run, users_agent.EpisodeService, setup, OBSERVES in config.agent.traits) as process:
            yield Player(partial(users_agent.play, process, "play", True, config.answer_seconds, world))


@contextmanager
def users_learner(run: Run, layouts: Layouts) -> Iterator[UserProcess]:
    """The process of a user's agent that learns, with the agent made but not yet trained."""
    from pipeline.learning.users_learner import LearnerService

    config = run.config
    frame = frame_of(build_world(layouts["train"], config.rules, config.ghosts))
    setups = (setup_of(config, layouts[phase])._replace(frame=frame) for phase in ("train", "test"))
    with _process(run, LearnerService, config, *setups) as process:
        with naming_the_limit():
            process.ask("create", seconds=config.answer_seconds)
        yield process


def _process(run: Run, service: Callable[..., Any], *arguments: Any) -> UserProcess:
    snapshot = run.code["agent"]
    options = replace(snapshot.options, arguments=for_seed(snapshot.options.arguments, run.config.seed))
    process = UserProcess(snapshot._replace(options=options), service, *arguments)
    process.environment = ONE_THREAD if options.traits else {}
    return process


def _built_in(run: Run, layouts: tuple[Layout, ...], world: World, worker: Worker) -> Player:
    part = part_of(run.config, "agent")
    if not part.learns:
        play = partial(episodes.play, part.build(run.champion or run.config.agent, world), world)
        return Player(play, files={store.CHAMPION: run.champion} if run.champion else {})
    trainer = train(run, layouts, worker)
    return Player(
        play=partial(episodes.play, part.build(trainer.champion, world), world),
        log=(*trainer.training, *trainer.validation),
        files=training_files(trainer) | {store.CHAMPION: trainer.champion},
        state=trainer.state(),
    )


def _trained(run: Run, process: UserProcess, layouts: tuple[Layout, ...], world: World, worker: Worker) -> Player:
    """Train a user's agent, and play its validation episodes."""
    config = run.config
    points, spent, network = _train(run, process, worker)
    champion = network and msgspec.convert(network, Champion)
    training_world = build_world(layouts, config.rules, config.ghosts)

    def player(method: str, where: World) -> Callable[[Array], episodes.Outcomes]:
        if champion:
            return partial(episodes.play, champion.policy(where), where)
        return partial(users_agent.play, process, method, False, config.answer_seconds, where)

    episode_seeds = validation_seeds_of(config, training_world)
    outcomes = player("play_validation", training_world)(episode_seeds)
    points = points or [(spent[0], float(outcomes.status["score"].mean()), spent[2])]
    generations = [
        Generation(number, None, None, None, score, None, None, None, ticks - before[0], seconds - before[2])
        for number, ((ticks, score, seconds), before) in enumerate(zip(points, [(0, 0, 0), *points]))
    ]
    files: Files = {}
    if champion:
        generations[-1] = generations[-1]._replace(links=len(champion.links), neurons=len(champion.neurons))
        files[store.CHAMPION] = champion
    files[store.GENERATIONS_FILE] = as_table(GENERATIONS, generations)
    log = episode_rows(training_world, "validation", len(points) - 1, episode_seeds, outcomes)
    return Player(player("play_test", world), tuple(log), files, resumes=False)


def _train(run: Run, process: UserProcess, worker: Worker) -> Any:
    folder = run.folder.absolute() / store.AGENT_FOLDER
    folder.mkdir(exist_ok=True)
    process.progress = lambda share: worker.progress(0.99 * share)
    try:
        return process.ask("train", str(folder), worker.threads, seconds=None)
    except CodeFailed:
        process.end_round()  # it says so if the code has stopped at a file that the plan did not foresee
        raise
    finally:
        process.progress = None
        with contextlib.suppress(OSError):
            folder.rmdir()  # if it is empty
