import pytest

from runner.inference.cores import linux_cores

HYPERTHREADS = {
    f"sys/devices/system/cpu/cpu{n}/topology/thread_siblings_list": f"{n % 4},{n % 4 + 4}" for n in range(8)
}
SERVICE = {"proc/self/cgroup": "0::/team.slice/daemon", "sys/fs/cgroup/team.slice/daemon/cpu.max": "max 100000"}
V1_PERIOD = {"sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("allowed", "files", "expected"),
    [
        (range(8), {}, 8),
        (range(8), HYPERTHREADS, 4),
        ([0, 1, 4], HYPERTHREADS, 2),
        (range(8), SERVICE, 8),
        (range(8), SERVICE | {"sys/fs/cgroup/team.slice/cpu.max": "250000 100000"}, 2),
        (range(8), {"proc/self/cgroup": "0::/", "sys/fs/cgroup/cpu.max": "50000 100000"}, 1),
        (range(8), V1_PERIOD | {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "300000"}, 3),
        (range(8), V1_PERIOD | {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1"}, 8),
    ],
)
def test_threads_follow_affinity_topology_and_quota(tmp_path, allowed, files, expected):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert linux_cores(set(allowed), tmp_path) == expected
