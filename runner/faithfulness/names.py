"""Names, told by their capitals, and whether a source gives them."""

import itertools
import re
from collections.abc import Iterator

from runner.content.text import UNSPACED_SCRIPTS
from runner.faithfulness.prose import sentences_of, unaccented, words_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TOKEN = re.compile(rf"(?:[A-Z]\.){{2,}}|[^\W_{UNSPACED_SCRIPTS}]+")
_LINKING = _words("of and for the de la du von der und s")
# Capitals that name nothing, and marks that the checks of numbers and dates answer for.
_NO_NAME = _words(
    "i mr mrs ms dr prof sir st jr inc ltd corp co ok tv ai ceo cfo cto api url pdf faq it id pc cpu gpu ram os ui "
    "mp gp ml llm am pm tl q1 q2 q3 q4 the a an"
)
_OPENERS = _words(
    "about according after against all also although among and another any as at because before both but by despite "
    "each early even ex every few following for former four from he her here his how however if in its last late "
    "later let local many meanwhile more most much my new next no nobody none not now of on once one only other our "
    "over police she since so some someone staff still such that their then there these they this those though "
    "three through today tomorrow two under unlike until we what when where whether which while who why with within "
    "without yesterday yet you your government company council court team study report research data people "
    "everyone nothing work"
)
_ORDINARY_ENDING = re.compile(r"(?:ing|ed|ly|tion|ment|ity|ship|[^aeiou]s|es|ist|ant|ent|er|or|man|al|ive)$")
_ACTS = _words(
    "said says told announced announces released releases launched launches acquired acquires bought buys unveiled "
    "unveils confirmed confirms denied denies warned warns claimed claims sued sues won wins signed signs"
)
_SAME = (
    "us usa america american americans united+states",
    "uk britain british briton britons united+kingdom",
    "eu europe european",
    "france french",
    "netherlands dutch holland",
    "switzerland swiss",
    "spain spanish",
    "denmark danish",
    "poland polish",
    "finland finnish",
    "ireland irish",
    "scotland scottish scots",
    "england english",
    "wales welsh",
    "greece greek",
    "norway norwegian",
    "sweden swedish",
    "portugal portuguese",
    "thailand thai",
    "afghanistan afghan",
    "philippines filipino",
    "postgres postgresql",
)
_DERIVED = re.compile(r"(?<=\w{4})(?:ians?|eans?|ans?|ese|ish|ists?|ern|ia|ic|ey|[aeoy]s?|is?|s)$")


def _stem(word: str) -> str:
    """The same for "Italy" and "Italian", and for "Müller" and "Mueller"."""
    return _DERIVED.sub("", re.sub("(?<=[aou])e(?=.)", "", word[:60]))


def _key(token: str) -> str:
    return unaccented(token).replace(".", "")


def _is_capitalised(token: str) -> bool:
    return not token[0].isdecimal() and token != token.lower()


class Names:
    """Those of one source."""

    def __init__(self, text: str) -> None:
        tokens, words = _TOKEN.findall(text), words_of(text)
        self._words = {*words, *map(_key, set(tokens))}
        self._words |= {part for word in set(words) for part in re.findall(r"\d+|\D+", word)}
        self._stems = set(map(_stem, self._words))
        self._joined = {first + second for first, second in itertools.pairwise(words)}
        self._acronyms = {_key(token) for token in tokens if token.isupper()}
        self._initials = {initials for run in _runs(tokens) for initials in _initials(run)}
        for group in (names.replace("+", "").split() for names in _SAME):
            # "Us" is also a word.
            if any(name in (self._acronyms if name == "us" else self._words) or name in self._joined for name in group):
                self._joined.update(group)

    def missing(self, text: str, language: str | None) -> Iterator[str]:
        for sentence in sentences_of(text):
            matches = list(_TOKEN.finditer(sentence))
            is_heading = sentence.startswith("#") or (
                sentence[-1] not in ".!?\"'" and all(_is_capitalised(m[0]) for m in matches if len(m[0]) > 4)
            )
            for run in _adjacent(matches, sentence):
                written = [match[0] for match in run]
                unknown = [match for match in run if not self._has(match[0])]
                if not unknown or self._is_spelled_out(written):
                    continue
                if any(_is_unusual(match[0]) for match in unknown):
                    is_name = True
                elif language == "de":  # every noun has a capital
                    is_name = len([m for m in unknown if not _opens(m)]) > 1 or written[0] in ("Herr", "Frau", "Dr")
                else:
                    is_name = not is_heading and any(_is_name(match, len(run), language) for match in unknown)
                if is_name:
                    yield sentence[run[0].start() : run[-1].end()]

    def _has(self, token: str) -> bool:
        key = _key(token)
        if len(key) == 1 or key in _NO_NAME or key in self._joined or key.removesuffix("s") in _NO_NAME:
            return True
        if token.removesuffix("s").isupper() and {key, key.removesuffix("s")} & self._initials:
            return True
        if key == "us":
            return key in self._acronyms
        if len(parts := re.findall(r"\d+|\D+", key)) > 1:
            return key in self._words or (parts[0] == "v" and len(parts) == 2)
        return key in self._words or _stem(key) in self._stems

    def _is_spelled_out(self, run: list[str]) -> bool:
        """As "European Union" is for "EU", and "Open AI" for "OpenAI"."""
        run = [word for word in run if word != "The"]
        joined = _key("".join(run))
        initials = _key("".join(word[0] for word in run))
        return len(run) > 1 and (joined in self._words or joined in self._joined or initials in self._acronyms)


def _runs(tokens: list[str]) -> Iterator[list[str]]:
    run: list[str] = []
    for token in (*tokens, "end"):
        if _is_capitalised(token) or (run and token in _LINKING):
            run.append(token)
        elif run:
            yield run
            run = []


def _initials(run: list[str]) -> Iterator[str]:
    """Of every stretch of two to six words, with and without those such as "of"."""
    for letters in {"".join(word[0] for word in run), "".join(word[0] for word in run if word not in _LINKING)}:
        letters = unaccented(letters)
        yield from (letters[start : start + size] for start in range(len(letters)) for size in range(2, 7))


def _adjacent(matches: list[re.Match[str]], sentence: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for match in filter(lambda match: _is_capitalised(match[0]), matches):
        if run and sentence[run[-1].end() : match.start()] not in (" ", "-", "'"):
            yield run
            run = []
        run.append(match)
    if run:
        yield run


def _is_unusual(token: str) -> bool:
    """As "NASA", "iPhone" and "H100" are, wherever they stand."""
    return token[1:] != token[1:].lower() or any(map(str.isdecimal, token))


def _opens(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 4) : match.start()]
    return bool(re.search(r"(?:[:\"(|.!?]| -| ') ?$", before)) or (match.start() <= 4 and not re.search(r"\w", before))


def _is_name(match: re.Match[str], length: int, language: str | None) -> bool:
    """A capital says nothing at the start of a sentence, so there a dictionary and the next word decide."""
    word, after = match[0].lower(), match.string[match.end() : match.end() + 16]
    if not _opens(match):
        return True
    if word in _OPENERS:
        return False
    looks_ordinary = len(word) > 5 and _ORDINARY_ENDING.search(word)
    if language == "en":
        from simplemma import is_known, lemmatize

        if lemmatize(match[0], "en")[0].isupper() and (is_known(word, "en") or not looks_ordinary):
            return True
    if looks_ordinary:
        return False
    following = after.removeprefix(" has").split()
    return (length > 1 and after[:1] == " ") or after.startswith("'s ") or bool(following and following[0] in _ACTS)
