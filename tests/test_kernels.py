import importlib.util
import math

import numpy as np
import pytest
import torch

from benchmarks import parity
from cbow_template.model.examples import Examples
from cbow_template.model.kernels.cpu import CpuStep

needs_triton = pytest.mark.skipif(not importlib.util.find_spec("triton"), reason="Triton has no build for this system")


def test_the_module_computes_equation_4():
    model, examples = parity.random_model(5, 2).double(), parity.random_examples(3, 2, 6)
    inputs, nodes = (weights.detach().numpy() for weights in model.parameters())
    expected = []
    for spans, leaves in zip(examples.spans.tolist(), examples.leaves.tolist(), strict=True):
        context = [inputs[row] for start, end in spans for row in examples.rows[start:end]]
        hidden, probability = np.mean(context, 0) if context else np.zeros(5), 1.0
        for leaf in leaves:
            for step in model.trees.steps[model.trees.offsets[leaf] : model.trees.offsets[leaf + 1]]:
                left = 1 / (1 + math.exp(-nodes[step // 2] @ hidden))
                probability *= 1 - left if step % 2 else left
        expected.append(-math.log(probability))
    assert model(examples).tolist() == pytest.approx(expected)


def test_the_probabilities_of_all_pairs_sum_to_one():
    model, words = parity.random_model(6, 2).double(), torch.arange(parity.LEAVES, dtype=torch.int32)
    leaves = torch.cartesian_prod(words, words + parity.LEAVES)
    examples = Examples(words[:5], torch.tensor([[[0, 5]]], dtype=torch.int32).repeat(len(leaves), 1, 1), leaves)
    assert (-model(examples)).exp().sum().item() == pytest.approx(1)


@pytest.mark.parametrize("shape", parity.SHAPES)
@pytest.mark.parametrize("dim", [1, 7, 100, 128])
def test_the_cpu_kernel_matches_autograd(shape, dim):
    assert max(parity.errors(CpuStep, shape, dim)) < 1e-4


@pytest.mark.parametrize("blocks", [2, 12])
def test_the_strips_of_every_kind_of_cpu_match_autograd(monkeypatch, blocks):
    monkeypatch.setattr("cbow_template.model.kernels.cpu._STRIP_BLOCKS", blocks)
    assert max(parity.errors(CpuStep, "default", 100)) < 1e-4


def test_a_threads_private_rows_reach_the_model():
    assert max(parity.errors(lambda model, room: CpuStep(model, room, threads=2), "default", 7)) < 1e-4


def test_parity_fails_a_kernel_that_changes_nothing():
    def idle(model, room):
        return lambda examples, rate: CpuStep(model, room)(examples, 0.0)

    assert parity.errors(idle, "default", 7)[1:] == pytest.approx([1, 1])


def test_the_loss_total_keeps_growing_past_float32():
    model, one = parity.random_model(7, 2), parity.random_examples(3, 2, 2).select(slice(1, 2))
    step, count = CpuStep(model, parity.headroom(model, False)), 1_500_000
    many = Examples(one.rows, one.spans.repeat(count, 1, 1), one.leaves.repeat(count, 1))
    assert step(many, 0.0).item() / count == pytest.approx(model(one).item(), rel=1e-5)


@needs_triton
def test_the_triton_kernel_matches_autograd_in_the_interpreter(python):
    script = """
from functools import partial
from benchmarks import parity
from cbow_template.model.kernels.cuda import CudaStep
cases = [(shape, dim) for shape in parity.SHAPES for dim in (7, 100)] + [("default", 128), ("default", 300)]
print(max(max(parity.errors(partial(CudaStep, concurrency=1), *case, count=5, is_capped=True)) for case in cases))
"""
    done = python("-c", script, TRITON_INTERPRET="1")
    assert done.returncode == 0, done.stderr
    assert float(done.stdout) < 1e-4


@needs_triton
@pytest.mark.parametrize("architecture", [80, 90])
def test_the_triton_kernel_compiles_with_wide_loads_and_no_spills(architecture):
    from benchmarks.compile_kernel import compile_for, usage, weight_accesses

    for width, spans, leaves in [(128, 4, 2), (112, 2, 1)]:
        kernel = compile_for(architecture, width, spans, leaves)
        assert usage(kernel)["STACK"] == 0
        loads = [name for name in weight_accesses(kernel) if name.startswith("ld")]
        assert loads and all(".v4." in name for name in loads)


@needs_triton
def test_the_gpu_check_runs_with_only_its_stated_packages(python, store_of):
    store = store_of("tiny.txt", "Cats chase small mice daily.\nDogs bury large bones outside.\n" * 8)
    script = """
import runpy, sys
sys.modules.update(dict.fromkeys(["hydra", "omegaconf", "datasets", "duckdb", "pyarrow", "tensorboard", "psutil"]))
sys.modules["webencodings"] = None
import cbow_template.config.schema as config
init = config.ModelConfig.__init__
init.__defaults__ = tuple(0 if value == 1e-4 else value for value in init.__defaults__)  # no subsampling
runpy.run_module("benchmarks.gpu", run_name="__main__")
"""
    options = ["--dim", 7, "--parity-dims", 7, "--tiles", 4, "--concurrencies", 2]
    done = python("-c", script, store.path, *options, TRITON_INTERPRET="1")
    assert "Passed." in done.stdout, done.stdout + done.stderr


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_the_triton_kernel_matches_autograd_on_the_gpu():
    from benchmarks.gpu import check_parity

    assert check_parity(torch.device("cuda"), [7, 128])
