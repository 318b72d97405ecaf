"""Writes pieces in a service's own markup, so that their text stays text and mentions nobody."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from runner.content import markdown
from runner.targets.notify.outline import Piece

_GAP = "\u200b"  # has no width
_PHONE_COLUMNS = 40
_EVERYONE = r"(?i:everyone|here|channel|all|room)\b"
_MENTION = rf"@(?={_EVERYONE})|(?<![A-Za-z0-9])@|@(?![A-Za-z0-9-]+\.[A-Za-z])"  # every @ but that of a mail address
_IN_TEXT = re.compile(rf"{_MENTION}|<(?=[!#/A-Za-z])|\](?=\()")
_IN_URL = re.compile(rf"@(?={_EVERYONE})|(?<!/)(?:{_MENTION})")


def defuse(text: str) -> str:
    """Looks the same, but no service finds `@name`, `<!channel>`, `<at id=all>` or `[a](link)` in it."""
    return _IN_TEXT.sub(rf"\g<0>{_GAP}", text)


@dataclass(frozen=True, kw_only=True)
class Markup:
    """`link`, `code` and `code_block` are given text that is not yet escaped."""

    escape: Callable[[str], str]
    link: Callable[[str, str], str]
    code: Callable[[str], str]
    code_block: Callable[[str], str]
    styles: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    heading: Callable[[int], str] | None = None
    """What opens a heading of a level. Without it, headings are bold."""
    bullet: str = "•"
    quote: str = "> "
    newline: str = "\n"
    joins_lines: bool = False
    """Whether a line runs on into the next, outside lists, unless a blank one parts them."""
    table_width: int = 0
    """The widest table that is set in columns. Zero where no font has a fixed width."""


def write(pieces: Sequence[Piece], markup: Markup) -> str:
    lines: list[str] = []
    for code, run in groupby(pieces, lambda piece: piece.line.code):
        written: list[str] = []
        for line, group in groupby(run, lambda piece: piece.line):
            own = list(group)
            if (line.spaced or (markup.joins_lines and not line.marker)) and (lines or written):
                (written if written else lines).append("")
            written.append("".join(piece.text for piece in own) if code else _line(own, markup))
        lines += [markup.code_block("\n".join(written))] if code else written
    return markup.newline.join(lines)


def _line(pieces: list[Piece], markup: Markup) -> str:
    line = pieces[0].line
    opening = markup.quote if line.quoted else ""
    if pieces[0].opens_line:
        opening += line.indent + (f"{markup.bullet if line.marker == '-' else line.marker} " if line.marker else "")
    if line.heading and markup.heading:
        opening += markup.heading(line.heading)
    elif line.heading:
        pieces = [
            piece if "code" in piece.styles else replace(piece, styles=piece.styles | {"strong"}) for piece in pieces
        ]
    return opening + _styled(pieces, markup, list(markup.styles)).strip()


def _styled(pieces: list[Piece], markup: Markup, styles: list[str]) -> str:
    if not styles:
        return _unstyled(pieces, markup)
    text = ""
    opening, closing = markup.styles[styles[0]]
    for styled, run in groupby(pieces, lambda piece: styles[0] in piece.styles):
        inner = _styled(list(run), markup, styles[1:])
        text += _inside_spaces(inner, lambda core: opening + core + closing) if styled else inner
    return text


def _unstyled(pieces: list[Piece], markup: Markup) -> str:
    written = ""
    for (linked, code), run in groupby(pieces, lambda piece: (bool(piece.url), "code" in piece.styles)):
        if linked:
            written += "".join(markup.link(piece.text, piece.url) for piece in run)
        else:
            written += _inside_spaces("".join(piece.text for piece in run), markup.code if code else markup.escape)
    return written


def _inside_spaces(text: str, change: Callable[[str], str]) -> str:
    """Marks do not count next to a space."""
    core = text.strip()
    before, _, after = text.partition(core) if core else (text, "", "")
    return before + (change(core) if core else "") + after


def _address(url: str) -> str:
    """`/@name` is left, since it is the address of many a profile."""
    return _IN_URL.sub("%40", url)


def _spelled_out(label: str, url: str) -> str:
    return url if label == url else f"{label} ({url})"


def _entities(text: str) -> str:
    return html.escape(defuse(text), quote=False)


def _unfenced(code: str) -> str:
    return re.sub("`(?=`)", f"`{_GAP}", code)


def _backslashes(text: str) -> str:
    # `||` hides text and `-#` shrinks it on Discord, and a `!` before a link makes it an image.
    return re.sub(r"\||^-(?=#)|!$", r"\\\g<0>", markdown.escape(defuse(text)))


def _target(url: str) -> str:
    return _address(url).replace("(", "%28").replace(")", "%29")


def _markdown_link(label: str, url: str) -> str:
    target = _target(url)
    return f"<{target}>" if label == url else f"[{_backslashes(label)}]({target})"


def _markdown_escaped_by(escape: Callable[[str], str]) -> Markup:
    """Every link has a label, since not every dialect has `<address>`."""
    return replace(
        MARKDOWN, escape=escape, link=lambda label, url: f"[{escape(label)}]({_target(url)})", code=_code_span(escape)
    )


def _code_span(escape: Callable[[str], str]) -> Callable[[str], str]:
    return lambda code: escape(code) if "`" in code else f"`{defuse(code)}`"


def _mattermost_text(text: str) -> str:
    """It shows a backslash before `<`, `&` or `=`, and both of a pair before a letter."""

    def mended(escape: re.Match[str]) -> str:
        return escape[1] + _GAP if escape[1] else escape[2] or escape[0]

    return re.sub(rf"\\(?:([<&=]){_GAP}?|(\\)(?=[A-Za-z0-9])|.)", mended, _backslashes(text))


def without_slack_links(part: str) -> str:
    """Mattermost's webhooks make a link of any `<a|b>`, escaped or not. This bar only looks like the other."""
    return re.sub(r"<[^>\n]*>", lambda match: re.sub(r"\\?\|", "\u2223", match[0]), part)


def _numbered_entities(text: str) -> str:
    """Zulip shows a backslash, but reads these."""
    marks = r"[*`\[\]]|~(?=~)|\$(?=\$)|&(?=#?\w+;)|^[#>+-]|!$"
    return re.sub(marks, lambda mark: f"&#{ord(mark[0])};", defuse(text))


def _gaps(text: str) -> str:
    """Where there is no escape, a gap at least keeps text from making a link or opening a block."""
    return _unfenced(re.sub(r"\]|<(?=[0-9])|\|(?=\|)|^(?=[#>]|[*-] )|!$", rf"\g<0>{_GAP}", defuse(text)))


def _google_text(text: str) -> str:
    return _unfenced(re.sub(r"<(?=[0-9])", f"<{_GAP}", defuse(text)))


def _google_link(label: str, url: str) -> str:
    shown = _google_text(label).replace("<", "\u2039").replace(">", "\u203a")  # a real one would end the link
    return f"<{_address(url)}>" if label == url else f"<{_address(url)}|{shown}>"


def _card_text(text: str) -> str:
    """A card fills in `{{DATE(...)}}`."""
    return _backslashes(text).replace("{{", f"{{{_GAP}{{")


def _discord_link(label: str, url: str) -> str:
    """The angle brackets spare the channel a preview of every link."""
    if url.lower().startswith("mailto:"):
        return _backslashes(_spelled_out(label, url))
    target = _target(url)
    return f"<{target}>" if label == url else f"[{_backslashes(label)}](<{target}>)"


def _slack_link(label: str, url: str) -> str:
    target = html.escape(_address(url), quote=False)
    return f"<{target}>" if label == url else f"<{target}|{_entities(label)}>"


def _anchor(label: str, url: str) -> str:
    return f'<a href="{html.escape(_address(url))}">{_entities(label)}</a>'


MAIL_TEXT = Markup(escape=str, link=_spelled_out, code=str, code_block=str, bullet="-", table_width=72)
TEXT = Markup(
    escape=defuse,
    link=lambda label, url: _address(url) if label == url else f"{defuse(label)} ({_address(url)})",
    code=defuse,
    code_block=defuse,
    bullet="-",
)
MARKDOWN = Markup(
    escape=_backslashes,
    link=_markdown_link,
    code=_code_span(_backslashes),
    code_block=lambda code: f"```\n{_unfenced(defuse(code))}\n```",
    styles={"strong": ("**", "**"), "em": ("*", "*"), "s": ("~~", "~~")},
    heading=lambda level: "#" * min(level, 3) + " ",
    bullet="-",
    table_width=_PHONE_COLUMNS,
)
DISCORD = replace(MARKDOWN, link=_discord_link)
SLACK = Markup(
    escape=lambda text: _unfenced(_entities(text)),
    link=_slack_link,
    code=lambda code: _unfenced(_entities(code)) if "`" in code else f"`{_entities(code)}`",
    code_block=lambda code: f"```\n{_unfenced(_entities(code))}\n```",
    styles={"strong": ("*", "*"), "em": ("_", "_"), "s": ("~", "~")},
    table_width=_PHONE_COLUMNS,
)
MATTERMOST = _markdown_escaped_by(_mattermost_text)
ZULIP = _markdown_escaped_by(_numbered_entities)
ROCKET_CHAT = replace(_markdown_escaped_by(_gaps), styles=SLACK.styles, heading=None)  # its headings hold no link
GOOGLE_CHAT = replace(  # it shows entities as they are written
    SLACK,
    escape=_google_text,
    link=_google_link,
    code=_code_span(_google_text),
    code_block=MARKDOWN.code_block,
    quote="│ ",
)
TEAMS = replace(
    _markdown_escaped_by(_card_text),
    code=_card_text,
    code_block=lambda code: "\n".join(map(_card_text, code.split("\n"))),
    styles={"strong": ("**", "**"), "em": ("_", "_")},
    heading=None,
    quote="│ ",
    joins_lines=True,
    table_width=0,
)
HTML = Markup(
    escape=_entities,
    link=_anchor,
    code=lambda code: f"<code>{_entities(code)}</code>",
    code_block=lambda code: f"<pre>{_entities(code)}</pre>",
    styles={"strong": ("<b>", "</b>"), "em": ("<i>", "</i>"), "s": ("<s>", "</s>")},
    quote="│ ",  # Telegram's rules allow no link inside a blockquote
    newline="<br>\n",
    table_width=_PHONE_COLUMNS,
)
TELEGRAM = replace(
    HTML,
    link=lambda label, url: (
        _anchor(label, url) if url.lower().startswith("http") else _entities(_spelled_out(label, url))
    ),
    newline="\n",
)
