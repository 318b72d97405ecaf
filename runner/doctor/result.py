from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Result:
    status: Literal["ok", "warning", "error"]
    area: str
    subject: str
    message: str
