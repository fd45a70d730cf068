import math
from functools import cache

import neat
import numba
import numpy as np
import pytest
from helpers import logs, only_tests
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pipeline.config.compose import compose_sweep
from pipeline.games import identify
from pipeline.learning.champion import wiring
from pipeline.learning.genes import BIAS, FIRST_HIDDEN, FIRST_INPUT, FIRST_OUTPUT, GENE, RESPONSE, batch_of
from pipeline.learning.method import NEW
from pipeline.learning.neat.population import Population
from pipeline.learning.network import accumulate, activate, load, new_network, output, reset
from pipeline.learning.trainer import Trainer
from sim.envs import PacManEnv
from sim.jit import fields, new_record
from sim.pacman.inputs.signals import Signals, emit

GROWING = "evolution.add_neuron=0.5 evolution.add_link=0.9 evolution.response_mutation_rate=0.3 evolution.population=30"


@cache
def config(overrides=""):
    return compose_sweep(overrides.split())[0]


@numba.njit
def _answer(network, signals, batch, genome, cases, remembers, levels):
    load(network, batch, genome)
    sums = np.zeros_like(network.biases)
    for case in range(len(cases)):
        if case == 0 or not remembers:
            reset(network)
        for slot in range(cases.shape[1]):
            emit(signals, slot, cases[case, slot])
        accumulate(network, signals, network.biases, sums)
        activate(network, sums)
        for index in range(levels.shape[1]):
            levels[case, index] = output(network, index, levels.shape[1])


def answers(batch, genome, cases, outputs, remembers=True):
    """The squashed outputs of paclab's network for each case in turn."""
    inputs, levels = cases.shape[1], np.zeros((len(cases), outputs))
    signals = Signals(np.zeros(inputs + 1, "u4"), np.zeros(inputs + 1, "f4"), new_record(fields(length="u4")))
    _answer(new_network(inputs, batch.neurons[genome]), signals, batch, genome, cases, remembers, levels)
    return 1 / (1 + np.exp(-levels.clip(-50, 50)))


def logistic(level):
    return 1 / (1 + math.exp(-max(level, -50)))


def node_evals(genes):
    """The same graph as neat-python describes one: it multiplies by the response, and adds the bias after."""
    neurons, links = wiring(genes)
    return [
        (
            number,
            logistic,
            sum,
            sum(weight for source, target, weight in links if (source, target) == (BIAS, number)) / response,
            1 / response,
            [(source, weight) for source, target, weight in links if target == number and source != BIAS],
        )
        for number, response in neurons
    ]


def grown(overrides, inputs, outputs, seed, generations=25):
    population = Population(config(overrides), inputs, outputs, seed)
    for generation in range(generations):
        links = population.ask().links
        population.tell(links + np.random.default_rng(generation).random(len(links)), seed + generation)
    return population


@pytest.mark.parametrize("seed", range(3))
def test_the_network_agrees_with_neat_pythons(seed):
    batch = grown(f"{GROWING} evolution.add_recurrent_link=0", 6, 4, seed).ask()
    assert np.median(batch.neurons) > 12
    cases = np.random.default_rng(seed).normal(size=(5, 6))
    for genome in range(30):
        theirs = neat.nn.FeedForwardNetwork(
            [*range(FIRST_INPUT, FIRST_INPUT + 6)],
            [*range(FIRST_OUTPUT, FIRST_OUTPUT + 4)],
            node_evals(batch.genome(genome)),
        )
        assert answers(batch, genome, cases, 4) == pytest.approx(
            np.array([theirs.activate(case) for case in cases]), abs=1e-5
        )


def test_recurrent_links_agree_with_neat_pythons():
    first, second = FIRST_OUTPUT, FIRST_OUTPUT + 1
    rows = [(RESPONSE, first, 0.7), (FIRST_INPUT, first, 1.5), (first, first, -2), (second, first, 3)]
    rows += [(RESPONSE, second, 1), (BIAS, second, -0.5), (FIRST_INPUT, second, -1), (second, second, 2)]
    genes, cases = (
        np.array([(*row, True) for row in rows], GENE),
        np.array([[1.0], [1.0], [0.0], [-2.0], [1.0]]),
    )
    theirs = neat.nn.RecurrentNetwork([FIRST_INPUT], [first, second], node_evals(genes))
    ours = answers(batch_of([genes]), 0, cases, 2)
    assert ours == pytest.approx(np.array([theirs.activate(case) for case in cases]), abs=1e-6)
    assert ours[0, 0] != ours[1, 0]


def test_xor_evolves_a_working_hidden_neuron():
    cases, wanted = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    settings = "evolution.weight_perturbation=3 evolution.mutation_rate=0.8"
    settings += " evolution.mutation_spread=3 evolution.add_neuron=0.2"
    population = Population(config(settings), 2, 1, 0)
    for generation in range(300):
        batch = population.ask()
        errors = np.array([answers(batch, genome, cases, 1, remembers=False)[:, 0] - wanted for genome in range(150)])
        if np.abs(errors).max(axis=1).min() < 0.3:
            break
        population.tell(4 - (errors**2).sum(axis=1), generation)
    best = np.abs(errors).max(axis=1).argmin()
    assert np.abs(errors[best]).max() < 0.3
    assert batch.neurons[best] > 1


@given(st.integers(0, 2**32), st.sampled_from([4, 7, 30]), st.sampled_from([0, 1, 5]))
def test_breeding_keeps_genomes_well_formed(seed, size, elitism):
    overrides = f"{GROWING} evolution.add_recurrent_link=0.5 evolution.remove_link=0.5 evolution.max_neurons=3"
    settings = replace(config(overrides).evolution, population=size, elitism=elitism, max_stagnation=2)
    population = Population(replace(config(overrides), evolution=settings), 3, 2, seed)
    for generation in range(15):
        population.tell(np.random.default_rng(seed + generation).integers(3, size=size) ** 8.0, seed + generation)
    batch = population.ask()
    assert len(batch.links) == size
    for genome in range(size):
        genes = batch.genome(genome)
        ends = genes[["target", "source"]].tolist()
        neurons, links = wiring(genes)
        assert ends == sorted(set(ends))
        assert (len(neurons), len(links)) == (batch.neurons[genome], batch.links[genome])
        assert len(neurons) <= 2 + 3
        assert {end for link in links for end in link[:2] if end >= FIRST_HIDDEN} <= dict(neurons).keys()


def test_species_settle_near_the_target():
    assert 4 <= len(grown("evolution.species=5", 20, 4, 0, 40).species) <= 12
    assert len(grown("evolution.species=1", 20, 4, 0, 40).species) == 1


def test_crossover_mixes_two_parents():
    changes = ("mutation_rate", "add_link", "add_neuron", "remove_link", "add_recurrent_link")
    still = " ".join(f"evolution.{change}=0" for change in changes)
    for rate, mixes in ((1, True), (0, False)):
        population = Population(
            config(f"{still} evolution.initial_links=null evolution.crossover_rate={rate}"), 9, 1, 0
        )
        parents = np.array([population.ask().genome(genome)["weight"][1:] for genome in range(150)])
        population.tell(np.arange(150.0), 0)
        children = [population.ask().genome(genome)["weight"][1:] for genome in range(150)]
        givers = [np.count_nonzero((parents == child).any(axis=1)) for child in children]
        assert all((parents == child).any(axis=0).all() for child in children)
        assert max(givers) == 1 + mixes


def trained(overrides, generations=5, fitness=None):
    settings = config(f"evolution.population=30 evolution.validation_episodes=8 {overrides}")
    trainer = Trainer(settings, identify(settings).mazes["maze"], fitness=fitness)
    for _ in range(generations):
        trainer.step()
    return trainer


@pytest.mark.parametrize("ai", ["windowed", "global", "vector", "console"])
def test_the_policy_plays_the_network_on_the_environments_inputs(ai):
    """Its cached and incremental sums give the moves that plain sums over all inputs give."""
    trainer = trained(f"experiment=aipac ai={ai} ghosts=aipac rules.release_ticks=9 inputs.normalize=true {GROWING}", 8)
    champion, episode = trainer.champion, max(trainer.validation, key=lambda episode: episode.score)
    env = PacManEnv(ai=ai, ghosts="aipac", rules={"release_ticks": 9})
    actions = ["UDLR".index(action) for action in episode.actions]
    seen = [env.reset(seed=episode.episode_seed)[0]] + [env.step(action)[0] for action in actions]
    outputs = answers(champion.policy(trainer.world).batch, 0, np.array(seen[:-1], float), 4)
    assert episode.score > 100
    assert outputs[np.arange(len(actions)), actions] == pytest.approx(outputs.max(axis=1), abs=1e-4)


@pytest.mark.parametrize("moves", ["any", "legal", "forward"])
@pytest.mark.parametrize("enforce", [False, True])
def test_control_limits_the_requests(moves, enforce):
    trainer = trained(f"control.moves={moves} control.enforce_intersections={enforce} evolution.random_search=true", 30)
    env, blocked, reversed_, changed_in_corridor = PacManEnv(), False, False, False
    game, spots = env._driver.game, env._driver.world.maze.spots
    for episode in trainer.training:
        env.reset()
        for action in map("UDLR".index, episode.actions):
            exits, heading = int(spots[game.pacman.position].exits), int(game.pacman.heading)
            blocked |= not exits >> action & 1
            reversed_ |= action == heading ^ 1
            changed_in_corridor |= exits in (0b0011, 0b1100) and bool(exits >> heading & 1) and action != heading
            env.step(action)
    assert (blocked, reversed_) == (moves == "any", moves != "forward")
    assert changed_in_corridor == (moves != "forward" and not enforce)


@pytest.mark.parametrize(("method", "combine"), [("minimum", np.min), ("average", np.mean), ("median", np.median)])
def test_replicates_are_scored_by_the_method(method, combine):
    trainer = trained(f"ghosts=aipac rules.release_ticks=9 evolution.replicates=4 evolution.scoring_method={method}")
    for row in trainer.generations:
        scores = [episode.score for episode in trainer.training if episode.generation == row.generation]
        assert len(scores) == 4
        assert row.best_score == combine(scores)


def test_the_penalty_divides_by_the_enabled_links():
    trainer = trained("evolution.penalize_links=true evolution.clone_penalty=0 evolution.add_neuron=1")
    for row, episode in zip(trainer.generations, trainer.training, strict=True):
        assert row.best_fitness == episode.score / row.links


def dots_left(env, outcomes, genome):
    """The board as Console shows it after a genome's first episode, without Pac-Man."""
    env.reset(seed=0)
    for action in outcomes.actions[genome, 0, : outcomes.status["tick"][genome, 0]]:
        inputs = env.step(action)[0]
    return inputs[: len(inputs) // 2].tobytes()


def test_of_the_genomes_that_leave_the_same_dots_only_the_last_keeps_its_whole_score():
    trainer, env = trained("maze=small evolution.clone_penalty=0.25"), PacManEnv("small", ai="console")
    scores = trainer.outcomes.status["score"][:, 0]
    left = [dots_left(env, trainer.outcomes, genome) for genome in range(30)]
    assert len(set(scores)) < len(set(left)) < 30, "there are clones, and other routes of equal score"
    shares = [0.75 if left[genome] in left[genome + 1 :] else 1 for genome in range(30)]
    assert trainer.fitness.tolist() == (scores * shares).tolist()
    assert trainer.generations[-1].mean_score == scores.mean(), "the logged scores are never cut"


@pytest.mark.parametrize("overrides", ["evolution.clone_penalty=0", "ghosts=aipac evolution.replicates=1"])
def test_clones_lose_nothing_without_the_penalty_or_with_ghosts(overrides):
    trainer = trained(f"maze=small {overrides}")
    assert len({left.tobytes() for left in trainer.outcomes.food}) < 30
    assert trainer.fitness.tolist() == trainer.outcomes.status["score"][:, 0].tolist()


@pytest.mark.parametrize(
    ("overrides", "starts"),
    [
        ("evolution.restart_after=3", [0, 6, 11]),
        ("evolution.restart_after=4", [0, 7, 12]),
        ("evolution.restart_after=0", [0]),
        ("evolution.restart_after=3 ghosts=aipac", [0]),
    ],
)
def test_a_line_that_stops_improving_is_replaced_and_its_champion_kept(overrides, starts):
    """Generation 2 is the best of all, and 7 is the best since 6."""
    trainer, fresh = trained(f"maze=small {overrides}", 0, lambda results, seed: [level] * len(results.links)), []
    for generation, level in enumerate([5, 5, 9, 9, 8, 9, 1, 2, 2, 2, 2, 1, 1, 1]):
        trainer.step()
        assert trainer.generations[-1].best_fitness == level
        if (trainer.method.origins == NEW).all():  # no elite was kept
            fresh.append(generation)
    assert fresh == starts
    assert (trainer.champion.generation, trainer.champion_fitness) == (2, 9)


def test_neat_reaches_the_ceiling_of_the_small_maze_and_stops_there(paclab):
    """Here he may turn round. If he may not, the first generation can clear this maze by luck."""
    paclab.succeeds("maze=small control.moves=legal evolution.generations=1000 episodes=1 seed=0-2 -m")
    assert only_tests()[["score", "end"]].to_numpy().tolist() == [[820, "cleared"]] * 3
    for log in logs(name="generations").values():
        scores = log.champion_score.tolist()
        assert scores[0] < 700 and scores == sorted(scores) and scores.index(820) == len(scores) - 1
