"""Packets in a kernel give what the same code gives on numpy's arrays."""

import os
import subprocess
import sys

import numpy as np
import pytest

from game.compute import compiler
from game.sim.base import packets
from game.sim.base.kernels import Bytes1, Doubles1, Floats1, Ints1, Pixels1, anywhere, select

pytestmark = pytest.mark.usefixtures("needs_numba")


def arithmetic(floats: Floats1, ints: Ints1, results: Doubles1) -> None:
    x = packets.load(floats, 1, 8)
    y = packets.load(floats, 9, 8)
    n = packets.load(ints, 0, 8)
    bits = np.uint32(n)
    running = 0.0
    for _ in range(3):
        running = running + np.float64(x)
    packets.store(results, 0, np.float64(-x * y + x / y - 2))
    packets.store(results, 8, np.float64(np.sqrt(np.abs(x)) + np.rint(y) * np.floor(x)))
    packets.store(results, 16, np.float64((n >> 3) + (n << 2) - (n & 12 | 1 ^ n) * -n))
    packets.store(results, 24, np.float64(bits >> 3))
    packets.store(results, 32, np.float64(select((x < y) & (n != 0) | (bits > 1000), np.int32(x), 7)))
    packets.store(results, 40, np.float64(np.float32(running) + np.float32(np.int64(n) + np.int64(x >= 0))))
    packets.store(results, 48, select((x <= 0) ^ (n == 0), 1.0, 2.0))
    packets.store(results, 64, packets.multiply_add(np.float64(n), 0.5, np.float64(x)))
    results[56] = packets.total(n + packets.lane_numbers(8))
    results[57] = packets.least(np.int32(x))
    results[58] = packets.least(n)
    results[59] = bits[3]
    results[60] = packets.as_bits(x > y)
    for lane in packets.set_bits(packets.as_bits(x > y)):
        results[61] = 10 * results[61] + lane + 1
    results[62] = anywhere(x > 1000) + 2 * anywhere(x > y)
    results[63] = x[5]


def test_every_operation_gives_the_bits_that_numpy_gives():
    kernel = compiler.compiled(arithmetic)
    chance = np.random.default_rng(0)
    for _ in range(50):
        floats = chance.normal(0, 20, 17).astype(np.float32)
        ints = chance.integers(-9, 9, 8, np.int32)
        plain, fast = np.zeros((2, 72))
        arithmetic(floats, ints, plain)
        kernel(floats, ints, fast)
        assert fast.tolist() == plain.tolist()


def widen(source: Bytes1, target: Pixels1, count: int) -> None:
    packets.store_some(target, 1, np.uint32(packets.load_some(source, 2, 16, count)) + 1, count + 1)


@pytest.mark.parametrize("count", [1, 7, 15, 16, 40])
def test_the_end_of_an_array_is_loaded_and_stored_without_touching_what_lies_beyond(count):
    source = np.arange(200, 250, dtype=np.uint8)
    plain, fast = np.zeros((2, 50), np.uint32)
    widen(source, plain, count)
    compiler.compiled(widen)(source, fast, count)
    assert fast.tolist() == plain.tolist() and np.count_nonzero(fast) == min(count + 1, 16)


def rearranging(ints: Ints1, table: Floats1, results: Ints1) -> None:
    first = packets.load(ints, 0, 16)
    second = packets.load(ints, 16, 16)
    packets.prefetch(ints, 10**6)
    packets.store_chosen(results, 0, first, second > 0)
    results[packets.count(second > 0) : 16] = 0
    packets.store(results, 16, packets.totals((first, second, first * second)))
    packets.store(results, 32, np.int32(packets.gather(table, np.int32(np.float32(first & 255) / 256 * len(table)))))
    packets.store(results, 48, packets.add_bytes(first * 99991, second * -77773))
    packets.store(results, 64, np.int32(np.uint8(first)))
    results[80] = packets.count(second > 0)
    packets.transpose(ints)


@pytest.mark.parametrize("table_size", [1, 5, 16, 17, 300])
def test_lanes_are_rearranged_as_numpy_rearranges_them(table_size):
    kernel = compiler.compiled(rearranging)
    chance = np.random.default_rng(table_size)
    for _ in range(20):
        ints = chance.integers(-999, 999, 256, np.int32)
        table = chance.integers(0, 999, table_size).astype(np.float32)
        plain, fast = (ints.copy(), np.zeros(81, np.int32)), (ints.copy(), np.zeros(81, np.int32))
        rearranging(plain[0], table, plain[1])
        kernel(fast[0], table, fast[1])
        assert fast[1].tolist() == plain[1].tolist()
        assert fast[0].tolist() == ints.reshape(16, 16).T.ravel().tolist()


def keep_positive(doubles: Doubles1) -> None:
    numbers = packets.load(doubles, 0, 16)
    packets.store_chosen(doubles, 0, numbers, numbers > 0)


def test_lanes_are_chosen_from_a_packet_of_several_registers():
    kernel = compiler.compiled(keep_positive)
    for numbers in np.random.default_rng(0).normal(size=(50, 16)):
        expected = numbers[numbers > 0].tolist()
        kernel(numbers)
        assert numbers[: len(expected)].tolist() == expected


def in_registers(ints: Ints1, doubles: Doubles1, results: Ints1) -> int:
    one = packets.load(ints, 0, packets.register_lanes(32))
    two = one * 2
    packets.store(results, 0, packets.totals((one, one, one, two, two, two, two, two, two, two)))
    few = packets.load(doubles, 0, packets.register_lanes(64))
    packets.store_chosen(doubles, 0, few, few > 1)
    return packets.register_lanes(32)


def test_packets_of_one_register_are_summed_and_chosen_from_like_any_others():
    doubles, results = np.arange(8.0), np.zeros(16, np.int32)
    lanes = compiler.compiled(in_registers)(np.ones(16, np.int32), doubles, results)
    assert lanes in (8, 16) and results.tolist() == [lanes] * 3 + [2 * lanes] * 7 + [0] * 6
    assert doubles[: lanes // 2 - 2].tolist() == list(range(2, lanes // 2))


def copy_tile(source: Pixels1, target: Pixels1, columns: int, rows: int) -> None:
    packets.store_tile(target, 3, 9, columns, rows, packets.load_tile(source, 1, 7, columns, rows) + 1)


@pytest.mark.parametrize("columns", [1, 3, 4, 6])
@pytest.mark.parametrize("rows", [1, 3, 4, 6])
def test_a_tile_at_an_edge_touches_only_the_columns_and_rows_that_are_left(columns, rows):
    source = np.arange(49, dtype=np.uint32)
    expected = np.zeros((7, 9), np.uint32)
    high, wide = min(rows, 4), min(columns, 4)
    expected[:high, 3 : 3 + wide] = source.reshape(7, 7)[:high, 1 : 1 + wide] + 1
    for copy in (copy_tile, compiler.compiled(copy_tile)):
        target = np.zeros(63, np.uint32)
        copy(source, target, columns, rows)
        assert target.tolist() == expected.ravel().tolist()


def test_aligned_rows_start_on_cache_lines():
    for rows in range(1, 20):
        array = packets.aligned_rows(rows, np.int32)
        assert array.shape == (rows, 16) and array.ctypes.data % 64 == 0


def mixed_types(floats: Floats1, ints: Ints1) -> None:
    packets.store(floats, 0, packets.load(floats, 0, 8) * packets.load(ints, 0, 8))


def halved_integers(ints: Ints1) -> None:
    packets.store(ints, 0, packets.load(ints, 0, 8) * 0.5)


@pytest.mark.parametrize("source", [mixed_types, halved_integers])
def test_a_mix_of_types_that_numpy_would_widen_is_refused(source):
    with pytest.raises(Exception, match="No implementation of function"):
        compiler.compiled(source)


def first_lane(ints: Ints1, start: int) -> int:
    return packets.load(ints, start, 8)[0]


def test_a_packet_that_is_out_of_bounds_is_caught_when_bounds_are_checked(monkeypatch):
    monkeypatch.setattr("numba.config.BOUNDSCHECK", 1)
    monkeypatch.setattr(compiler, "_circumstances", lambda: "checked")
    kernel = compiler.compiled(first_lane)
    assert kernel(np.arange(10, dtype=np.int32), 2) == 2
    for start in (-1, 3):
        with pytest.raises(IndexError):
            kernel(np.arange(10, dtype=np.int32), start)


@pytest.mark.slow
@pytest.mark.parametrize("features", ["", "+avx2"], ids=["oldest", "avx2"])
def test_all_of_this_holds_on_a_processor_with_fewer_instructions(features):
    binding = pytest.importorskip("llvmlite.binding")
    if features and features not in binding.get_host_cpu_features().flatten().split(","):
        pytest.skip("this processor could not run that code")
    processor = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    command = [sys.executable, "-m", "pytest", "-q", "-n", "0", "-m", "not slow", __file__]
    done = subprocess.run(command, env=os.environ | processor, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
