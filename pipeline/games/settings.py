"""Which settings can affect a Pac-Man run."""

from pipeline.config.schema import GAME_GROUPS, Config
from pipeline.learning.settings import unread_settings
from pipeline.parts import part_of
from sim.errors import InputError, unknown
from sim.pacman.inputs.options import BUDGETS, GHOST_INPUTS
from sim.pacman.world import GHOST_RULES

SHARED_GROUPS = ("ai", "inputs", "control", "evolution")  # these count only for an agent that reads them
NEEDS_GHOSTS = (
    *(f"rules.{name}" for name in GHOST_RULES),
    *(f"inputs.{name}" for name in GHOST_INPUTS),
    "ghosts.speed",
)


def ignored_settings(config: Config) -> set[str]:
    """The keys and groups that are no part of the run's identity."""
    read = {key.partition(".")[0] for key in part_of(config, "agent").reads}
    ignored = {*GAME_GROUPS["capture"], *(group for group in SHARED_GROUPS if group not in read)}
    ignored |= {f"inputs.{name}" for name in config.inputs.__struct_fields__} - set(part_of(config, "ai").reads)
    ignored |= {f"evolution.{name}" for name in unread_settings(config)}
    ignored |= {f"ai.{name}" for name in BUDGETS}  # evolution.generations has the one that counts
    if not config.ghosts.count:
        ignored.update(NEEDS_GHOSTS)
    return ignored


def check_reads(config: Config) -> None:
    """Refuse a part whose `READS` has a slip, since a setting that it reads would not count in a run's identity."""
    keys = [f"{group}.{name}" for group in SHARED_GROUPS for name in getattr(config, group).__struct_fields__]
    for part in (part_of(config, "agent"), part_of(config, "ai")):
        if isinstance(part.reads, str):
            raise InputError(f"{part.module.__name__}.READS must be a tuple. Add a comma.")
        for key in part.reads:
            if key not in keys and key not in SHARED_GROUPS:
                raise InputError(f"{part.module.__name__}.READS: {unknown('setting', key, keys)}")


def idle_settings(config: Config) -> set[str]:
    """The keys and groups that are part of the run's identity, though the value of another switches them off."""
    agent = part_of(config, "agent")
    encoding = part_of(config, "ai")
    idle: set[str] = set()
    if agent.idle:
        idle.update(agent.idle(config))
    if encoding.idle:
        idle.update(encoding.idle(config.inputs, has_pellets=True))
    if config.rules.levels == 1:
        idle.add("rules.blue_decay")
    if config.evolution.replicates == 1 or config.evolution.fitness:
        idle.add("evolution.scoring_method")
    if config.test_maze and not agent.learns:
        idle.add("maze")
    return idle
