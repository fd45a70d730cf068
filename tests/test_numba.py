"""Each private part of Numba that paclab leans on. These fail if a release of Numba changes one."""

import inspect
from typing import NamedTuple

import numba
import numpy as np
import pytest
from numba.core.bytecode import FunctionIdentity

from sim.chance import SeedQueue
from sim.jit import internals
from sim.jit.box import boxed, call_hook, direct, hook
from sim.jit.classes import Wrapper, compiled_class
from sim.jit.foreign import foreign_hook


def doubled(number):
    return 2 * number


def allocate(size):
    return np.zeros(size).sum()


def test_code_without_the_runtime_cannot_allocate():
    assert numba.njit(**internals.WITH_RUNTIME)(allocate)(3) == 0
    with pytest.raises(Exception, match=r"NRT|Only accept returning of array"):
        numba.njit(**internals.WITHOUT_RUNTIME)(allocate)(3)


def test_a_symbol_carries_the_fresh_number():
    internals.number_functions_afresh()
    first = next(FunctionIdentity._unique_ids)
    kernel = numba.njit(doubled)
    kernel(1)
    description = kernel.overloads[kernel.signatures[0]].fndesc
    assert 2**20 < first < description.uid < first + 100
    assert str(description.uid) in description.llvm_func_name


def test_a_call_with_new_types_goes_through_the_wrapper():
    kernel, seen = numba.njit(doubled), []

    def wrapper(compile_for, signature):
        seen.append(signature)
        return compile_for(signature)

    internals.around_compiling(kernel, wrapper)
    assert [kernel(1), kernel(2), kernel(1.5)] == [2, 4, 3]
    assert seen == [(numba.int64,), (numba.float64,)]


def test_the_disk_cache_can_be_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    kernel = numba.njit(cache=True)(doubled)
    with internals.without_disk_cache(kernel):
        kernel(1)
    assert not list(tmp_path.rglob("*.nbc"))
    kernel(1.5)
    assert len(list(tmp_path.rglob("test_numba.doubled-*.nbc"))) == 1  # the names that the cache's checksums cover


class Adder(NamedTuple):
    number: int

    def applied_to(self, other):
        return self.number + other


class Multiplier(NamedTuple):
    number: int

    def applied_to(self, other):
        return self.number * other


def test_look_alike_tuples_keep_their_own_methods():
    internals.overload_on_named_tuples("applied_to", inspect.signature(Adder.applied_to), {})
    kernel = numba.njit(lambda operation: operation.applied_to(5))
    assert [kernel(Adder(3)), kernel(Multiplier(3))] == [8, 15]


def test_an_entry_point_is_the_kernel_for_those_types():
    kernel = numba.njit(doubled)
    assert [direct(kernel, 1)(21), direct(kernel, 1.0)(0.25)] == [42, 0.5]


@numba.njit
def add_to_total(box, number):
    if number < 0:
        raise ValueError("negative")
    box.contents[0] += number
    return box.contents[0]


def test_a_hook_calls_a_kernel_on_its_box_and_passes_errors_on():
    totals = np.array([10]), np.array([100])
    boxes = [boxed(total) for total in totals]
    call = numba.njit(lambda pair, number: call_hook(pair, number))
    assert [call(hook(add_to_total, box), 5) for box in (*boxes, boxes[0])] == [15, 105, 20]
    assert [total[0] for total in totals] == [20, 105]
    with pytest.raises(ValueError, match="negative"):
        call(hook(add_to_total, boxes[0]), -1)


def test_memory_is_moved_to_the_start_of_the_target():
    target = np.zeros(4, np.int16)
    numba.njit(lambda target, source: internals.move_memory(target, source))(target, np.array([1, 2, 3], np.int16))
    assert target.tolist() == [1, 2, 3, 0]


def test_an_array_in_a_buffer_is_the_same_compiled():
    buffer, word = np.arange(16, dtype=np.uint8), np.dtype(np.uint32)
    compiled = numba.njit(lambda buffer: internals.array_in(buffer, 4, word, 2).copy())
    assert compiled(buffer).tolist() == internals.array_in(buffer, 4, word, 2).tolist() == [0x07060504, 0x0B0A0908]


@compiled_class
class Squares(Wrapper):
    ITEM = 0

    def __len__(self):
        return self.inner

    def __getitem__(self, index):
        return index * index


def test_a_foreign_function_reads_a_boxs_fields_and_walks_a_sequence():
    def total(contents, number):
        for square in Squares(contents.used[0]):
            number += square
        return number + contents.seeds[0, 1]

    box = boxed(SeedQueue(np.array([[5, 100]]), np.array([4])))  # the cache could not name a class of the tests
    assert numba.njit(lambda pair: call_hook(pair, 1000))(foreign_hook(total, box)) == 1000 + 14 + 100


def test_a_compiled_functions_stores_are_listed():
    def store(numbers):
        numbers[0] = 0.5

    compiled = numba.njit(store)
    compiled(np.zeros(1, int))
    assert list(internals.stores_of(compiled)) == [(store.__code__.co_firstlineno + 1, numba.int64, numba.float64)]


def test_a_rule_gets_no_machine_code_of_its_own():
    inner = numba.njit(doubled, forceinline=True, no_cpython_wrapper=True, pipeline_class=internals.RuleCompiler)
    assert numba.njit(lambda number: inner(number) + 1)(3) == 7
    [compiled] = inner.overloads.values()
    assert type(compiled.library).__name__ == "_RuleLibrary" and not hasattr(compiled.library, "_compiled_object")
