"""A case's stand-ins for `http` nodes."""

import json
import threading
from collections import defaultdict

from runner.content.values import Value
from runner.core.errors import RunError
from runner.engine.context import Visit
from runner.language.tests import Trial
from runner.nodes.http.request import without_secrets
from runner.nodes.http.run import replied
from runner.nodes.http.spec import Http
from runner.records.steps import Outcome


class RequestStandIns:
    def __init__(self, trial: Trial) -> None:
        self.unused = {node: list(results) for node, results in trial.http.items()}
        self.sent: dict[str, list[Value]] = defaultdict(list)
        self.missing: list[str] = []
        self._lock = threading.Lock()

    def __call__(self, node: Http, visit: Visit) -> Outcome:
        request = without_secrets(node, visit)
        data = None if request.body is None else json.loads(request.body)
        asked = f"{request.url} {json.dumps(data, ensure_ascii=False)}"
        sent = {"method": request.method, "url": request.url, "headers": request.headers, "json": data}
        with self._lock:
            self.sent[visit.path].append(sent)
            unused = self.unused.get(visit.path, [])
            result = next((result for result in unused if result.when is None or result.when in asked), None)
            if result is None:
                hint = f"Give its reply, as in `http: {{{visit.path}: {{result: ...}}}}`."
                self.missing.append(f"The request of {visit.path!r} has no stand-in. {hint}")
                raise RunError("script", "It has no stand-in.")
            unused.remove(result)
        if result.error:
            raise RunError("http", f"The {request.method} request failed: {result.error.rstrip('.')}.")
        return replied(result.result)
