"""Compile the Triton kernel with no GPU, and report its registers, spills and the width of its memory accesses.

python -m benchmarks.compile_kernel
"""

import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from cbow_template.model.kernels.cuda import kernel_shape, train_kernel

POINTERS = {"rows": "*i32", "spans": "*i32", "leaves": "*i32", "offsets": "*i64", "steps": "*i32"}
POINTERS |= dict.fromkeys(("inputs", "nodes", "input_rates", "node_rates"), "*fp32") | {"losses": "*fp64"}


def compile_for(architecture, width, spans=4, leaves=2):
    constants = kernel_shape(width, spans, leaves)
    options = {"num_warps": constants.pop("num_warps")}
    signature = POINTERS | {"count": "i32", "rate": "fp32"} | dict.fromkeys(constants, "constexpr")
    aligned = {(place,): [["tt.divisibility", 16]] for place in range(len(POINTERS))}  # as torch allocates
    return triton.compile(
        ASTSource(train_kernel, signature, constants, aligned), GPUTarget("cuda", architecture, 32), options
    )


def usage(kernel):
    with tempfile.TemporaryDirectory() as folder:
        (binary := Path(folder, "kernel.cubin")).write_bytes(kernel.asm["cubin"])
        report = subprocess.check_output(
            [triton.knobs.nvidia.cuobjdump.path, "--dump-resource-usage", binary], text=True
        )
    return {name: int(value) for name, value in re.findall(r"(REG|STACK|LOCAL):(\d+)", report)}


def weight_accesses(kernel):
    return Counter(re.findall(r"ld\.global\.cg\S*|(?:red|atom)\.global\S*", kernel.asm["ptx"]))


if __name__ == "__main__":
    for architecture in (80, 90):
        for width in (112, 128, 304):
            kernel = compile_for(architecture, width)
            print(
                f"sm_{architecture}, width {width}:",
                usage(kernel),
                f"shared {kernel.metadata.shared}",
                dict(weight_accesses(kernel)),
            )
