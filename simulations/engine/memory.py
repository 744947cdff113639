"""Refusing a simulation that would not fit in memory, before it starts."""

import psutil

from hsgd_theory.errors import InputError


def require(size: int) -> None:
    available = _available()
    if size > available:
        raise InputError(
            f"the simulation needs about {size / 2**30:,.1f} GiB of memory and {available / 2**30:.1f} GiB "
            "is free; ask for fewer runs, dimensions or checkpoints"
        )


def _available() -> int:
    """Free memory, within the limits of `ulimit -v` and `ulimit -d`."""
    process, free = psutil.Process(), [psutil.virtual_memory().available]
    if hasattr(process, "rlimit"):
        used = process.memory_info()
        for kind, taken in (psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data):
            limit, _ = process.rlimit(kind)
            if limit != psutil.RLIM_INFINITY:
                free.append(max(0, limit - taken))
    return min(free)
