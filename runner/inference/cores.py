"""How many threads a model should run. They work in lockstep, so one too many slows all of them."""

import os
import sys
from pathlib import Path, PurePosixPath


def usable_cores() -> int:
    if sys.platform == "linux":
        return linux_cores(os.sched_getaffinity(0), Path("/"))
    # The other half are usually hyperthreads or efficiency cores.
    return max(1, (os.cpu_count() or 1) // 2)


def linux_cores(allowed: set[int], root: Path) -> int:
    """The physical cores behind the `allowed` CPUs, capped by a container's or a service's quota."""
    cpus = root / "sys/devices/system/cpu"
    physical = {_read(cpus / f"cpu{cpu}/topology/thread_siblings_list") or str(cpu) for cpu in allowed}
    return max(1, min([len(physical), *_quotas(root)]))


def _quotas(root: Path) -> list[int]:
    groups = root / "sys/fs/cgroup"
    limits = [f"{_read(groups / 'cpu/cpu.cfs_quota_us')} {_read(groups / 'cpu/cpu.cfs_period_us')}"]  # cgroup v1
    for line in _read(root / "proc/self/cgroup").splitlines():
        if line.startswith("0::/"):
            own = PurePosixPath(line.removeprefix("0::/"))
            limits += [_read(groups / group / "cpu.max") for group in (own, *own.parents)]
    pairs = (limit.partition(" ") for limit in limits)
    return [int(quota) // int(period) for quota, _, period in pairs if quota.isdigit() and period.isdigit()]


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
