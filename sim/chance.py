"""Random streams: SplitMix64, kept as one word in the `random` field of a record."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sim.jit import Array, Record, fields, new_record, rule, signed

STREAM = fields(random="u8")

# Where a player's own random streams start. It seeds one with the first, and hands the rest to a player inside it.
PlayerSeeds = tuple[np.uint64, ...]
_PLAYER_STRIDE = 2**60  # above any episode's seed


class Purpose(IntEnum):
    """What a run draws seeds for. Each purpose has a stream of its own."""

    TRAIN = 0
    VALIDATION = 1
    TEST = 2
    BREEDING = 3
    MAZE = 4
    ENVIRONMENT = 5  # those that a user's learner trains in
    LEARNER = 6  # that learner's own chance


def draw_seeds(run_seed: int, purpose: Purpose, count: int, batch: int = 0) -> Array:
    """Seeds for one of a run's purposes. Asking for more extends the same list.

    They are below 2**53, so they survive a float column.
    """
    words = np.random.SeedSequence(run_seed, spawn_key=(purpose, batch)).generate_state(count, np.uint64)
    return (words >> np.uint64(11)).astype(np.int64)


class SeedQueue(NamedTuple):
    """The seeds of the coming episodes of many games, drawn beforehand so that a kernel can start them."""

    seeds: Array  # int64[game, turn]
    used: Array  # int64[game]


def new_seed_queue(games: int, depth: int) -> SeedQueue:
    """A queue with room for so many seeds for each game, all of them used up."""
    return SeedQueue(np.zeros((games, depth), np.int64), np.full(games, depth))


@rule
def take_seed(queue: SeedQueue, game: int) -> int:
    """The seed of a game's next episode."""
    queue.used[game] += 1
    return queue.seeds[game, queue.used[game] - 1]


def new_stream() -> Record:
    """A record that holds only a random stream, not yet seeded."""
    return new_record(STREAM)


@rule
def scrambled(word: int | np.uint64) -> np.uint64:
    """A 64-bit hash of a number: SplitMix64's output function."""
    bits = np.uint64(word)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@rule
def seed_game(stream: Record, seed: int) -> None:
    """Start a game's random stream from its seed."""
    stream.random = scrambled(seed)


@rule
def player_seeds(seed: int) -> PlayerSeeds:
    """The seeds that a player gets in place of the game's. Their streams are unrelated to the game's."""
    first = ~signed(seed)
    return scrambled(first), scrambled(first - _PLAYER_STRIDE), scrambled(first - 2 * _PLAYER_STRIDE)


@rule
def seed_player(stream: Record, seeds: PlayerSeeds) -> None:
    """Start a player's own stream."""
    stream.random = seeds[0]


@rule
def draw_bits(stream: Record) -> np.uint64:
    """Draw 64 random bits."""
    stream.random += np.uint64(0x9E3779B97F4A7C15)
    return scrambled(stream.random)


@rule
def below(stream: Record, limit: int) -> int:
    """Draw a whole number from 0 to `limit` - 1."""
    return signed(((draw_bits(stream) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@rule
def uniform(stream: Record) -> float:
    """Draw a float from 0 up to, but not including, 1."""
    return signed(draw_bits(stream) >> np.uint64(11)) * 2.0**-53
