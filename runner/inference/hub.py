"""A model on the Hugging Face hub, pinned to the byte."""

from collections.abc import Callable
from dataclasses import dataclass

# Takes a label, the bytes done, and the bytes in all if that is known.
OnProgress = Callable[[str, int, int | None], None]


@dataclass(frozen=True)
class HubFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class HubModel:
    repo: str
    revision: str
    files: tuple[HubFile, ...]

    @property
    def title(self) -> str:
        return self.repo.rpartition("/")[2]

    @property
    def download_size(self) -> int:
        return sum(file.size for file in self.files)
