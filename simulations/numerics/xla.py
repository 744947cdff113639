"""The settings of XLA, the compiler behind JAX. They change how long things take, and no result.

XLA has two ways to turn a loop into machine code. The older compiles three times as fast, but its code is
slower, unless the whole loop becomes one kernel. JAX 0.12 has dropped it.
"""

import gc
import os
import sys
from functools import cache
from typing import Any

_OLDER_EMITTERS: dict[str, Any] = {"xla_cpu_use_fusion_emitters": False}
_ONE_KERNEL = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000000"
_ALWAYS = {
    "xla_cpu_prefer_vector_width": 512,
    "xla_cpu_parallel_codegen_split_count": 1,
    # Tiles already fill the cores. If XLA split each kernel among them too, every step would wait for a
    # hand-over, and the code would depend on their number.
    "xla_disable_hlo_passes": "cpu-parallel-task-assigner",
}


def claim_process() -> None:
    """Have XLA compile each loop as one kernel. Call it before JAX is imported.

    XLA takes this setting only for a whole process, and it would slow other JAX programs there. So it is for
    processes that do nothing but simulate, such as the command's.
    """
    if "jax" not in sys.modules:
        os.environ.setdefault("XLA_FLAGS", _ONE_KERNEL)
        gc.set_threshold(1_000_000)  # Importing JAX and tracing make many objects and little garbage.


def tries_one_kernel() -> bool:
    return os.environ.get("XLA_FLAGS") == _ONE_KERNEL and _has_older_emitters()


def options(quick: bool) -> dict[str, Any]:
    """The compiler's options, for a quick compilation or else for the fastest code."""
    return _ALWAYS | _OLDER_EMITTERS if quick and _has_older_emitters() else _ALWAYS


@cache
def _has_older_emitters() -> bool:
    import jax

    try:
        jax.jit(lambda: None).lower().compile(_OLDER_EMITTERS)
    except jax.errors.JaxRuntimeError:
        return False
    return True
