"""Cuts a message into parts. The same message gives the same parts, so a retry can go on by number."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from runner.kinds.target import Undelivered
from runner.targets.notify.markup import Markup, write
from runner.targets.notify.outline import Line, Piece, Seam, cut_up, in_words

MAX_PARTS = 100
"""Limit: A `notify` message that would be split into more than {} parts is refused before any of it is sent."""
_LAST_RESORT = min(Seam) - 1


def length(text: str) -> int:
    """In UTF-16 units, which is never less than a count of characters."""
    return len(text.encode("utf-16-le")) // 2


def split(pieces: list[Piece], markup: Markup, fits: Callable[[str], bool], *, first_only: bool = False) -> list[str]:
    """Each part is written on its own, so markup that spans a cut is closed before it and opened again after it."""
    rest, parts = list(pieces), list[str]()

    def holds(count: int) -> bool:
        return fits(write(rest[:count], markup))

    def merit(cut: int) -> int:
        """A heading is parted from what it heads only if that saves a story from being cut."""
        if rest[cut].seam != Seam.UNDER_HEADING:
            return rest[cut].seam
        end = next((at for at in range(cut + 1, len(rest)) if rest[at].seam == Seam.PARAGRAPH), len(rest))
        saves_a_story = rest[cut].line.marker and fits(write(rest[cut:end], markup))
        return Seam.PARAGRAPH if saves_a_story and not whole_before(cut) else _LAST_RESORT

    def whole_before(cut: int) -> bool:
        return any(piece.seam == Seam.PARAGRAPH for piece in rest[1:cut])

    while rest and not (first_only and parts):
        if len(parts) == MAX_PARTS:
            raise Undelivered(
                f"The message would take more than {MAX_PARTS} parts on this service.",
                "Send a shorter output, or add overflow=truncate to the URL.",
                permanent=True,
            )
        while not holds(1):
            rest[:1] = _smaller(rest[0], lambda piece: fits(write([piece], markup)))
        count = _most(holds, len(rest))
        if count < len(rest):
            best_first = sorted(range(1, count + 1), key=lambda cut: (merit(cut), cut), reverse=True)
            count = next(filter(holds, best_first))
        if any(piece.text.strip() for piece in rest[:count]):
            parts.append(write(rest[:count], markup))
        del rest[:count]
        if rest and rest[0].opens_line and (head := rest[0].line.table_head):
            headed = [Piece(head, Line(code=True), opens_line=True), replace(rest[0], seam=Seam.UNDER_TABLE_HEAD)]
            rest[:1] = headed if fits(write(headed, markup)) else rest[:1]
    return parts


def _most(holds: Callable[[int], bool], total: int) -> int:
    """Doubles before it halves, so that the work follows the size of a part and not of the message."""
    low = 1
    while low * 2 <= total and holds(low * 2):
        low *= 2
    return low + bisect_left(range(low + 1, min(low * 2, total + 1)), True, key=lambda count: not holds(count))


def _smaller(piece: Piece, fits: Callable[[Piece], bool]) -> list[Piece]:
    """For a piece that is too long for a part of its own."""
    if piece.url and piece.text != piece.url:
        address = replace(piece, text=piece.url, seam=Seam.WORD, opens_line=False)
        return [*in_words(replace(piece, text=f"{piece.text} ", url="")), address]
    if piece.url:
        return [replace(piece, url="")]
    if len(found := in_words(piece)) > 1:
        return found
    if len(piece.text) > 1:
        count = _most(lambda count: fits(replace(piece, text=piece.text[:count])), len(piece.text) - 1)
        return cut_up(piece, [piece.text[:count], piece.text[count:]], Seam.LETTER)
    raise Undelivered("The service leaves no room for a message.", "Shorten the title.", permanent=True)
