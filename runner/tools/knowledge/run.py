import contextlib
import posixpath
import unicodedata
from collections.abc import Iterator

from runner.content.relevance import most_relevant
from runner.content.values import Value, plural, shorten
from runner.core.deadline import Deadline
from runner.core.errors import suggest
from runner.engine.context import Visit
from runner.kinds.tool import Misuse, Operation, ToolError
from runner.tools.knowledge.documents import Contents, Document, read_contents
from runner.tools.knowledge.spec import Knowledge
from runner.tools.operations import PAGE, parameters, starting, text_parameter

_HITS = 5
_EXCERPT = 400
_PAGE_NUMBER = {"page": {"type": "integer", "minimum": 1, "description": "Only if a result says that there is more."}}


@contextlib.contextmanager
def offer(name: str, tool: Knowledge, visit: Visit) -> Iterator[list[Operation]]:
    with starting(name, tool, visit) as deadline:
        contents = read_contents(visit.scope.workflow.folder / tool.path, deadline)
        if not contents.documents:
            raise ToolError(f"There is no text file in {tool.path}.")

    def index(arguments: dict[str, Value], _: Deadline) -> str:
        lines = [_heading(document) for document in contents.documents.values()]
        lines += [f"{path} (cannot be read: {reason})" for path, reason in contents.left_out.items()]
        return _page("\n".join(lines), arguments)

    def search(arguments: dict[str, Value], deadline: Deadline) -> str:
        found = deadline.call(lambda: _search(list(contents.documents.values()), arguments["query"]))
        return found or f"No document has any of these words. Try others, or call {name}_index."

    def read(arguments: dict[str, Value], _: Deadline) -> str:
        return _page(_find(contents, arguments["path"]).text, arguments)

    yield [
        Operation(
            f"{name}_index",
            f"List the documents in {name}, with their titles. {tool.description}".strip(),
            parameters(optional=_PAGE_NUMBER),
            index,
        ),
        Operation(
            f"{name}_search",
            f"Find the documents in {name} that best match some words. Each comes with a short excerpt.",
            parameters({"query": text_parameter("Words that the document would use.")}),
            search,
        ),
        Operation(
            f"{name}_read",
            f"Read a whole document in {name}.",
            parameters({"path": text_parameter("As the index or a search gave it.")}, _PAGE_NUMBER),
            read,
        ),
    ]


def _heading(document: Document) -> str:
    return f"{document.path}: {document.title}" if document.title else document.path


def _search(documents: list[Document], query: str) -> str:
    places = most_relevant(query, [f"{_heading(document)}\n{document.text}" for document in documents])
    hits = [f"{_heading(documents[place])}\n{_excerpt(documents[place].text, query)}" for place in places[:_HITS]]
    more = [f"[{plural(len(places) - _HITS, 'weaker result')} left out]"] if len(places) > _HITS else []
    return "\n\n".join(hits + more)


def _excerpt(text: str, query: str) -> str:
    passages = _split(text, _EXCERPT)
    best = next(iter(most_relevant(query, passages)), 0)
    return shorten(passages[best], _EXCERPT)


def _find(contents: Contents, written: str) -> Document:
    path = posixpath.normpath(unicodedata.normalize("NFC", written))
    if path in contents.left_out:
        raise Misuse(f"{path} cannot be read: {contents.left_out[path]}.")
    if path not in contents.documents:
        shown = shorten(written, 200)
        raise Misuse(f"There is no document {shown!r}. {suggest(shown, contents.documents, 'documents')}")
    return contents.documents[path]


def _page(text: str, arguments: dict[str, Value]) -> str:
    pages, number = _split(text, PAGE), int(arguments.get("page", 1))
    if number > len(pages):
        raise Misuse(f"It has only {plural(len(pages), 'page')}.")
    if len(pages) == 1:
        return text
    onward = f" Call again with page {number + 1} for more." if number < len(pages) else ""
    return f"{pages[number - 1]}\n[Page {number} of {len(pages)}.{onward}]"


def _split(text: str, size: int) -> list[str]:
    """Parts that add up to the text, cut between paragraphs, lines or words where that leaves them half full."""
    parts, start = [], 0
    while len(text) - start > size:
        gaps = (text.rfind(gap, start + size // 2, start + size) + 1 for gap in ("\n\n", "\n", " "))
        end = next(filter(None, gaps), start + size)
        parts.append(text[start:end])
        start = end
    return [*parts, text[start:]]
