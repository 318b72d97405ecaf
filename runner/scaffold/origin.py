"""Where this Cronograph came from, so that a hook and a CI job can fetch the same one. It has no fixed address."""

import re
from dataclasses import dataclass
from pathlib import Path

from runner.core.errors import Refused
from runner.core.installation import local_path, source_record
from runner.git.program import GitError, git
from runner.git.worktree import worktree_of
from runner.sources.git.remote import parse_remote

_WITH_REV = re.compile(r"(?P<url>(?:[^/]*//[^/]*/|[^/@]+@[^/:]+:|(?=[./~])).*?)@(?P<rev>\w[\w./+-]*)")
_LOOKUP_SECONDS = 20


@dataclass(frozen=True)
class Origin:
    url: str
    """It holds no credential."""
    rev: str

    @property
    def github(self) -> str | None:
        """`owner/name`, if it is there."""
        remote = parse_remote(self.url)
        if not remote or remote.host not in ("github.com", "www.github.com", "ssh.github.com"):
            return None
        name = remote.path.strip("/").removesuffix(".git")
        return name if re.fullmatch(r"[\w.-]+/[\w.-]+", name) else None


def installed_origin() -> Origin | None:
    """None unless the installer's record leads to an address that others can fetch."""
    record = source_record()
    url, commit = record.get("url", ""), record.get("vcs_info", {}).get("commit_id")
    if "subdirectory" in record:  # pre-commit installs only from the top of a repository
        return None
    if (clone := local_path(url)) and "archive_info" not in record:
        return _origin_of_clone(clone, commit or "HEAD")
    address = _address(url)
    return Origin(address, commit) if address and commit else None


def _origin_of_clone(clone: Path, commit: str) -> Origin | None:
    worktree = worktree_of(clone)
    if not worktree or worktree.prefix:  # else the repository is that of a folder above
        return None
    try:
        address = _address(git(clone, "config", "--get", "remote.origin.url"))
        pushed = git(clone, "for-each-ref", "--format=%(objectname)", "refs/remotes/origin").split()
        # Nobody else can fetch a commit that was never pushed, so take the newest that was.
        return Origin(address, git(clone, "merge-base", commit, *pushed)) if address and pushed else None
    except GitError:  # it has no origin, or shares no history with it
        return None


def named_origin(source: str) -> Origin:
    """From `URL[@REV]`. Errors do not repeat what was given, which may hold a password."""
    source = source.strip().removeprefix("git+")
    if "://" in source:
        source = re.split("[?#]", source)[0]
    url, rev = match.group("url", "rev") if (match := _WITH_REV.fullmatch(source)) else (source, None)
    if address := _address(url):
        installed = installed_origin()
        return Origin(address, rev or (installed.rev if installed else _head_of(address)))
    folder = local_path(url) or Path(url)
    if not url or not folder.is_dir():
        hint = "Give what `git clone` takes, such as https://HOST/OWNER/NAME, and @COMMIT or @TAG if you like."
        raise Refused("--source is neither a git URL nor a folder.", hint)
    return Origin(str(folder.resolve()), rev or _head_of(str(folder.resolve())))


def _head_of(url: str) -> str:
    hint = "Check the address, or name the version yourself: --source URL@COMMIT"
    try:
        listed = git(Path.cwd(), "ls-remote", "--exit-code", url, "HEAD", timeout=_LOOKUP_SECONDS)
    except GitError as error:
        raise Refused(f"The newest commit of {url} could not be read. {error.message}", hint) from None
    return listed.split()[0]


def _address(url: str) -> str | None:
    """A remote's URL without its secrets. Over SSH the user's name is none, and is needed."""
    bare = re.split("[?#]", url.strip())[0]
    bare = re.sub(r"(?i)^(https?://)[^/]*@", r"\1", bare)
    bare = re.sub(r"(?i)^((?:ssh|git)://[^/:@]*):[^/]*@", r"\1@", bare)
    return bare if parse_remote(bare) else None
