"""The process that runs one function of the repo's. It is run as a script and imports nothing of Cronograph's.

It writes lines of JSON. One with an `id` is a request, for values or for leave to call a model, and is answered on its
input. The last has a `result` or an `error`. A node's job imports only the standard library.
"""

import importlib.machinery
import importlib.util
import inspect
import itertools
import json
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

_DEEPEST = 100
"""Limit: What a Python function returns may nest {} levels deep. A deeper result is an error."""
_CONTEXT = ("inputs", "nodes")
_MODEL_BASES = ("langchain_core.language_models.chat_models", "langchain_core.language_models.llms")
_HERE = Path(__file__).parent
Function = Callable[..., Any]


class Fault(Exception):
    """Completes a sentence that starts with the function's name."""


class Parent:
    """Takes over the standard streams, so that the function's own use of them goes nowhere."""

    def __init__(self, job: str) -> None:
        self._job, self._pid, self._ids = job, os.getpid(), itertools.count(1)
        self._answers: dict[int, dict[str, Any]] = {}
        self._reading, self._writing = threading.Lock(), threading.RLock()
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, self._output.fileno()))

    def say(self, line: bytes) -> None:
        with self._writing:
            self._output.write(line + b"\n")
            self._output.flush()

    def tell(self, news: dict[str, Any]) -> None:
        self.say(json.dumps(news).encode())

    def request(self, asked: dict[str, Any]) -> tuple[int, dict[str, Any]]:
        """Answers come in any order, so whichever thread is reading files them for the others."""
        number = next(self._ids)
        self.tell({"id": number, **asked})
        while number not in self._answers:
            if self._reading.acquire(timeout=0.005):
                try:
                    if number not in self._answers:
                        answer = json.loads(self._input.readline() or os._exit(1))
                        self._answers[answer["id"]] = answer
                finally:
                    self._reading.release()
        return number, self._answers.pop(number)

    def ask(self, *names: str) -> dict[str, Any]:
        return dict(self.request({"wants": names})[1]["values"])

    def listens(self) -> bool:
        """A forked process cannot reach the parent."""
        if os.getpid() != self._pid and self._job == "graph":
            raise RuntimeError("A model cannot be called from a forked process, where no limit holds. Use threads.")
        return os.getpid() == self._pid


class ModelWatcher:
    """An import hook, so that a function that never imports LangChain's models pays nothing for this."""

    def __init__(self, parent: Parent) -> None:
        self._parent = parent

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name in _MODEL_BASES else None
        if spec:
            load = spec.loader.exec_module

            def load_and_watch(module: Any) -> None:
                load(module)
                _beside("child_models").watch(module, self._parent)

            spec.loader.exec_module = load_and_watch
        return spec


def _beside(name: str) -> Any:
    """By its path, since the name `runner` may be the repo's own."""
    spec = importlib.util.spec_from_file_location(f"cronograph_{name}", _HERE / f"{name}.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def main(job: str, root: Path, file: Path, name: str, max_bytes: int) -> None:
    parent = Parent(job)
    sys.meta_path.insert(0, ModelWatcher(parent))
    # A daemon that drains lets the function finish. What the function starts must still obey the signal.
    signal.signal(signal.SIGTERM, lambda *_: None)
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    try:
        loaded = _load(root, file, name)
        if job != "graph" and not callable(loaded):
            raise Fault("is not a function.")
        result = _JOBS[job](loaded, parent)
        if inspect.isawaitable(result):
            import asyncio

            result = asyncio.run(_awaited(result))
        line = _encode(result, max_bytes)
    except BaseException as error:  # noqa: BLE001 - reported to the parent, `sys.exit` included
        message = f"{os.path.relpath(file, root)}:{name} {error}" if type(error) is Fault else _blame(error, root, file)
        of_call = getattr(error, "cronograph_call", None) or getattr(error.__cause__, "cronograph_call", None)
        line = json.dumps({"error": message.encode(errors="replace").decode(), "of_call": of_call}).encode()
    parent.say(line)


async def _awaited(result: Any) -> Any:
    return await result


def _load(root: Path, file: Path, name: str) -> Any:
    # After the standard library, which a file named email.py would otherwise break, and before installed packages.
    installed = (n for n, entry in enumerate(sys.path) if entry.endswith(("site-packages", "dist-packages")))
    place = next(installed, len(sys.path))
    sys.path[place:place] = [str(file.parent), str(root)]
    sys.argv = [str(file)]
    module_name = f"{file.stem}_" if file.stem in sys.stdlib_module_names else file.stem
    if file.with_name("__init__.py").exists() and file.is_relative_to(root):
        module_name = ".".join((*file.parent.relative_to(root).parts, module_name))
    spec = importlib.util.spec_from_file_location(module_name, file)
    assert spec and spec.loader
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return getattr(module, name, None)


def _blame(error: BaseException, root: Path, file: Path) -> str:
    """Names the last line of the repo's own that ran."""
    import traceback

    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
        message = error.msg
    if isinstance(error, ModuleNotFoundError):
        message += ". If a package has it, list that under `dependencies` in cronograph.yaml, and install it."
    own = [
        f"{os.path.relpath(path, root)}, line {line}"
        for path, line in places
        if Path(path).is_relative_to(root) and "site-packages" not in Path(path).parts and Path(path).parent != _HERE
    ]
    return f"{own[-1] if own else os.path.relpath(file, root)}: {type(error).__name__}: {message}".removesuffix(": ")


def _as_node(function: Function, parent: Parent) -> Any:
    try:
        parameters = [p for p in inspect.signature(function).parameters.values() if p.kind is not p.VAR_KEYWORD]
    except ValueError:  # some built-ins state none
        return function(parent.ask("value")["value"])
    takes = {p.name: p.name for p in parameters if p.name in _CONTEXT}
    takes |= {p.name: "value" for p in [p for p in parameters if p.name not in takes][:1]}
    for p in parameters:
        if p.name not in takes and p.default is p.empty and p.kind is not p.VAR_POSITIONAL:
            raise Fault(f"needs {p.name!r}, but is given only the value, `inputs` and `nodes`.")
    given = parent.ask(*takes.values())
    return _invoke(function, parameters, {name: given[what] for name, what in takes.items()})


def _invoke(function: Function, parameters: list[inspect.Parameter], given: dict[str, Any]) -> Any:
    """By position as far as that goes, since a decorator may have other names for them."""
    leading = []
    for p in parameters:
        if p.kind is p.KEYWORD_ONLY or (p.name not in given and p.kind is not p.POSITIONAL_ONLY):
            break
        leading.append(given.pop(p.name, p.default))
    return function(*leading, **given)


def _arguments(function: Function) -> tuple[list[inspect.Parameter], Any]:
    """The named parameters, and a pydantic model of them."""
    from typing import Annotated

    import pydantic

    every = inspect.signature(function).parameters.values()
    named = [p for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    # Aliased, because a model cannot have fields such as `_id` or `model_config`.
    fields: dict[str, Any] = {
        f"field_{p.name}": (
            Annotated[Any if p.annotation is p.empty else p.annotation, pydantic.Field(alias=p.name)],
            ... if p.default is p.empty else p.default,
        )
        for p in named
    }
    config = pydantic.ConfigDict(extra="allow" if any(p.kind is p.VAR_KEYWORD for p in every) else "forbid")
    module = getattr(function, "__module__", None) or __name__
    return named, pydantic.create_model("Arguments", __config__=config, __module__=module, **fields)


def _describe(function: Function, _: Parent) -> Any:
    import pydantic

    try:
        schema = _arguments(function)[1].model_json_schema()
    except (pydantic.PydanticUserError, pydantic.PydanticUndefinedAnnotation) as error:
        reason = (
            error.message.split(". ")[0].split(";")[0].replace("`Arguments` is not fully defined", "one is unknown")
        )
        raise Fault(f"has an annotation that a model cannot give as JSON: {reason}.") from error
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return {"description": inspect.getdoc(function) or "", "parameters": schema}


def _as_tool(function: Function, parent: Parent) -> Any:
    import pydantic

    named, model = _arguments(function)
    try:
        valid = model.model_validate(parent.ask("arguments")["arguments"])
    except pydantic.ValidationError as error:
        reasons = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
        raise Fault(f"cannot take these arguments. {'; '.join(reasons)}") from error
    given = {
        p.name: getattr(valid, f"field_{p.name}")
        for p in named
        if f"field_{p.name}" in valid.model_fields_set or isinstance(p.default, pydantic.fields.FieldInfo)
    }
    return _invoke(function, named, given | (valid.model_extra or {}))


def _as_graph(graph: Any, parent: Parent) -> Any:
    given = parent.ask("value", "thread")
    return _beside("child_graph").run(graph, given["value"], given["thread"], Fault)


def _encode(result: Any, max_bytes: int) -> bytes:
    too_large = Fault(f"returned more than {max_bytes / 1e6:g} MB.")
    size = 0
    for part in _sizes(result, "result", []):
        if (size := size + part) > max_bytes:
            raise too_large
    try:
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":")).encode()
    except UnicodeEncodeError:
        raise Fault("returned what JSON cannot hold: text with half of a surrogate pair.") from None
    except ValueError:
        raise Fault("returned what JSON cannot hold: a number with too many digits.") from None
    if len(text) > max_bytes:
        raise too_large
    return b'{"result":' + text + b"}"


def _sizes(value: Any, at: str, above: list[int]) -> Iterator[int]:
    """The least that each part takes. It refuses what `json` would quietly change, or explain badly."""
    wrong = f"returned what JSON cannot hold: {at}"
    if isinstance(value, float) and not math.isfinite(value):
        raise Fault(f"{wrong} is {value}.")
    if value is None or isinstance(value, str | int | float):
        yield 2 + (len(value) if isinstance(value, str) else 0)
        return
    if not isinstance(value, dict | list | tuple):
        raise Fault(f"{wrong} is of type {type(value).__name__}. Use text, numbers, lists and dicts.")
    if id(value) in above:
        raise Fault(f"{wrong} contains itself.")
    if len(above) >= _DEEPEST:
        raise Fault(f"returned data that is nested more than {_DEEPEST} deep.")
    yield 1
    inside = [*above, id(value)]
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(value, dict) and not isinstance(key, str):
            raise Fault(f"{wrong} has the key {key!r}, which is not text.")
        yield from _sizes(inner, f"{at}[{key!r}]", inside)


_JOBS = {"node": _as_node, "describe": _describe, "tool": _as_tool, "graph": _as_graph}

if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4], int(sys.argv[5]))
