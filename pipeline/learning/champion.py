"""A network with all that it needs to play again, as it is stored in champion.json."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from pipeline.config.schema import Config
from pipeline.learning.genes import BIAS, FIRST_HIDDEN, FIRST_INPUT, FIRST_OUTPUT, GENE, RESPONSE, batch_of
from pipeline.learning.policy import NetworkPolicy, new_policy, outputs_of
from pipeline.results import store
from sim.compiler.program import Program
from sim.errors import InputError
from sim.jit import Array
from sim.pacman.control import Control
from sim.pacman.inputs import ENCODING, build_encoder
from sim.pacman.inputs.options import Encoding, Frame, Inputs
from sim.pacman.world import World
from sim.parts import checked_options
from sim.references import is_reference, short_name


class Champion(msgspec.Struct, frozen=True, omit_defaults=True):
    """A trained network, with the encoding and the control that it was trained with."""

    ai: str
    inputs: Inputs
    frame: Frame
    control: Control
    generation: int
    neurons: list[tuple[int, float]]  # number and response; see `genes` for the numbers
    links: list[tuple[int, int, float]]  # source, target and weight
    ai_settings: dict[str, Any] = {}  # the encoding's own, if it has any
    ai_program: Program | None = None  # that of a user's encoding

    @property
    def encoding(self) -> Encoding:
        """The settings of its encoding."""
        encoding = checked_options(ENCODING, {**self.ai_settings, "name": self.ai}, "ai")
        if is_reference(self.ai) != bool(self.ai_program):
            raise InputError("the champion's encoding and its program do not fit together.")
        return replace(encoding, program=self.ai_program) if self.ai_program else encoding

    def policy(self, world: World) -> NetworkPolicy:
        """The network, ready to play in a world."""
        encoder = build_encoder(self.encoding, world, self.inputs, self.frame)
        self._check_wiring(encoder.size, outputs_of(encoder))
        rows = [(target, source, weight) for source, target, weight in self.links]
        rows += [(number, RESPONSE, response) for number, response in self.neurons]
        genes = np.array([(source, target, weight, True) for target, source, weight in sorted(rows)], GENE)
        return new_policy(batch_of([genes]), encoder, self.control, world)

    def _check_wiring(self, inputs: int, output_count: int) -> None:
        """Refuse neurons and links that do not fit. Kernels check no index, so an edited file must not reach them."""
        numbers = {number for number, response in self.neurons if response > 0}
        outputs = set(range(FIRST_OUTPUT, FIRST_OUTPUT + output_count))
        ends = {(source, target) for source, target, _ in self.links}
        neurons_fit = (
            len(numbers) == len(self.neurons)
            and outputs <= numbers
            and all(FIRST_HIDDEN <= number < FIRST_OUTPUT for number in numbers - outputs)
        )
        links_fit = (
            len(ends) == len(self.links)
            and all(BIAS <= source < FIRST_INPUT + inputs or source in numbers for source, _ in ends)
            and all(target in numbers for _, target in ends)
        )
        if not (neurons_fit and links_fit):
            raise InputError("the champion's links and neurons do not fit together, or do not fit its inputs.")


def new_champion(config: Config, frame: Frame, generation: int, genes: Array) -> Champion:
    """The champion of a run, from its genome."""
    own = {name: value for name, value in asdict(config.ai).items() if name not in Encoding.__struct_fields__}
    program = own.pop("program", None)
    name, settings = (short_name(config.ai.name), own["arguments"]) if program else (config.ai.name, own)
    return Champion(name, config.inputs, frame, config.control, generation, *wiring(genes), settings, program)


def wiring(genes: Array) -> tuple[list[tuple[int, float]], list[tuple[int, int, float]]]:
    """A genome's neurons and enabled links."""
    rows = genes[genes["enabled"] > 0].tolist()
    neurons = [(target, weight) for source, target, weight, _ in rows if source == RESPONSE]
    links = [(source, target, weight) for source, target, weight, _ in rows if source != RESPONSE]
    return neurons, links


def read_champion(path: Path) -> Champion:
    """The champion in a file, or an error that says why there is none."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Champion)
    except OSError as error:
        raise InputError(
            f"cannot read {path}: {error.strerror}. Name the folder of a finished run that trained a network."
        ) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not a champion: {error}.") from None


def champion_file(place: str | Path) -> Path:
    """A champion's file: the place itself, or the one in that run's folder."""
    path = Path(place).expanduser()
    return path if path.is_file() else path / store.CHAMPION


def read_whole_champion(path: Path) -> Champion:
    """The champion in a file, unless the record of a run beside it shows the file to be damaged."""
    champion = read_champion(path)
    if (path.parent / store.RECORD).exists():
        store.check_file(path, store.read_record(path.parent))
    return champion
