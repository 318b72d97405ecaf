"""A small real disk that can be filled. Only a process that `in_mount_namespace` started may make one."""

import os
import re
import subprocess


def in_mount_namespace(*command):
    """Its mounts are seen by no other process, and end with it."""
    return ["unshare", "--map-root-user", "--mount", *command]


class Disk:
    def __init__(self, path):
        self.path, self._filler = path, path / "filler"

    def __enter__(self):
        self.path.mkdir(parents=True)
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "small", self.path], check=True)
        return self

    def __exit__(self, *_):
        subprocess.run(["umount", "--lazy", self.path], check=True)

    def fill(self, leaving=0):
        with self._filler.open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(1 << 20))
            except OSError:
                filler.truncate(max(0, os.fstat(filler.fileno()).st_size - leaving))

    def free(self):
        self._filler.unlink()

    def is_named_in(self, message):
        return bool(
            re.search(rf"The disk that holds {re.escape(str(self.path))}\S* is full.* Free some space", message)
        )
