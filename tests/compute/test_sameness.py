"""Every built-in scene gives its recorded hash, whatever computes it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from tests.recorded_hashes import hashes

RECORDED = json.loads((Path(__file__).parents[1] / "recorded_hashes.json").read_text())


def hashes_with(**environment):
    command = [sys.executable, "-m", "tests.recorded_hashes"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


@pytest.mark.parametrize("backend", ["numba", pytest.param("numpy", marks=pytest.mark.slow)], indirect=True)
def test_on_each_back_end(backend):
    assert hashes() == RECORDED


@pytest.mark.slow
def test_on_a_generic_processor_with_one_thread_and_every_index_checked(needs_numba):
    settings = {"NUMBA_CPU_NAME": "generic", "NUMBA_NUM_THREADS": "1", "NUMBA_BOUNDSCHECK": "1"}
    assert hashes_with(FLOCKYARD_BACKEND="numba", **settings) == RECORDED


@pytest.mark.slow
@pytest.mark.skipif(not __cpu_dispatch__, reason="this numpy has no optional vector code")
def test_with_numpys_avx2_and_other_optional_vector_code_off():
    assert hashes_with(FLOCKYARD_BACKEND="numpy", NPY_DISABLE_CPU_FEATURES=" ".join(__cpu_dispatch__)) == RECORDED
