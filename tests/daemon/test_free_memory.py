import platform
import subprocess
import sys

import pytest

WITH_HOLES = """
import os
from runner.daemon.free_memory import return_free_memory

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")

kept = [b"x" * 100_000 for _ in range(400)][::-10]
before = resident()
return_free_memory()
print(before - resident())
"""
CACHE_SIZE = """
import sqlalchemy as sa
from runner.daemon.free_memory import limit_page_caches

limit_page_caches()
print(sa.create_engine("sqlite://").connect().exec_driver_sql("PRAGMA cache_size").scalar())
"""


def test_a_library_s_own_engine_gets_the_small_page_cache():
    assert int(subprocess.check_output([sys.executable, "-c", CACHE_SIZE])) == -256


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked")
def test_what_was_freed_between_blocks_still_in_use_is_returned():
    assert int(subprocess.check_output([sys.executable, "-c", WITH_HOLES])) > 10_000_000
