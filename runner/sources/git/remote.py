"""Fetching another repository's commits into the cache, with no file contents and no credential."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from runner.content.items import digest
from runner.git.program import GitError, git
from runner.net.hosts import host_allowed
from runner.sources.context import Context, Unreadable

TIMEOUT_SECONDS = 120
"""Limit: A `git` source fails if fetching its repository takes more than {:time}."""

# Narrower than what git accepts, so that git cannot find another host in a URL than the policy saw.
_HOST = r"(?P<host>[A-Za-z0-9][A-Za-z0-9.-]*)"
_FORMS = (
    re.compile(rf"https?://(?P<user>[^\s/\\?#@]+@)?{_HOST}(?P<port>:\d+)?/(?P<path>[^\s\0?#]*)"),
    re.compile(rf"(?:ssh|git)://(?P<user>\w[\w.-]*@)?{_HOST}(?P<port>:\d+)?/(?P<path>[\w~][\w~./+-]*)"),
    re.compile(rf"(?P<user>\w[\w.-]*@){_HOST}(?P<port>):(?P<path>[\w~/][\w~./+-]*)"),
)
_COMMIT_PAGES = {"github": "commit", "codeberg": "commit", "gitlab": "-/commit", "bitbucket": "commits"}
_REF = re.compile(r"\w[\w./@+-]*")
_TIP = "refs/cronograph/tip"
# What git says quotes the URL, so it is only matched.
_FAILURES = {
    "program was not found": "the git program was not found",
    "did not finish in|too slow": "the host did not finish answering in time",
    "couldn't find remote ref|not our ref|unadvertised object|invalid refspec": "the ref was not found",
    "Could not resolve|(Failed|unable|Couldn't) (to )?connect|connect to host|unable to look up": (
        "the host could not be reached"
    ),
    "Authentication failed|could not read (Username|Password)|Permission denied|error: 40[13]": "access was refused",
    "Host key verification failed": "the host's SSH key is not known",
    "certificate": "the host's certificate is not trusted",
    "error: 30[0-9]": "it redirects, which git may not do under policy.hosts: give the final URL",
    "not found|not appear to be a git|is this a git repository": "the repository was not found",
}


@dataclass(frozen=True)
class Remote:
    url: str = field(repr=False)
    host: str
    port: str
    path: str = field(repr=False)
    has_user: bool

    @property
    def commit_pages(self) -> str | None:
        """What a SHA is added to for its web page, on the hosts whose layout is known."""
        page = next((page for name, page in _COMMIT_PAGES.items() if name in self.host.split(".")), None)
        site = f"{self.url.partition(':')[0]}://{self.host}{self.port}"
        if not site.startswith(("http://", "https://")):
            site = f"https://{self.host.removeprefix('ssh.')}"
        return f"{site}/{self.path.strip('/').removesuffix('.git')}/{page}/" if page else None


def parse_remote(url: str) -> Remote | None:
    for form in _FORMS:
        if match := form.fullmatch(url.strip()):
            return Remote(match[0], match["host"].lower(), match["port"] or "", match["path"], bool(match["user"]))
    return None


def fetch(remote: Remote, ref: str, depth: int, context: Context) -> tuple[Path, str]:
    """The cached repository, and the SHA that `ref` has now."""
    from filelock import FileLock, Timeout

    if not host_allowed(remote.host, context.surroundings.allowed_hosts):
        raise Unreadable(f"policy.hosts does not allow {remote.host}")
    if not _REF.fullmatch(ref):
        raise Unreadable("the ref is not the name of a branch, tag or commit")
    key = digest(f"{remote.host}{remote.port}/{remote.path} {ref}")[:24]
    repository = context.surroundings.cache / "git" / key
    repository.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(repository.with_suffix(".lock"), timeout=seconds_left(context)):
            for stale in repository.rglob("*.lock"):  # left by a fetch that was killed
                stale.unlink()
            try:
                _fetch(repository, remote, ref, context, f"--depth={depth}", "--filter=blob:none")
            except GitError as error:
                if "does not support shallow" not in error.message:
                    raise
                _fetch(repository, remote, ref, context)  # a server of plain files gives everything or nothing
            return repository, git(repository, "--git-dir=.", "rev-parse", "--verify", f"{_TIP}^{{commit}}")
    except Timeout:
        raise Unreadable("another run is still fetching it") from None
    except GitError as error:
        context.deadline.check()
        said = (reason for pattern, reason in _FAILURES.items() if re.search(pattern, error.message))
        raise Unreadable(next(said, "git could not fetch it")) from None


def _fetch(repository: Path, remote: Remote, ref: str, context: Context, *options: str) -> None:
    # A filter marks the remote as one that gives missing objects on demand. Left in place for a server of plain
    # files, that mark makes git start a fetch inside each fetch, without end.
    (repository / "config").unlink(missing_ok=True)
    git(repository, "init", "--quiet", "--bare", "--template=")
    settings = ["core.logAllRefUpdates=false", "gc.autoDetach=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=30"]
    if context.surroundings.allowed_hosts is not None:
        settings.append("http.followRedirects=false")
    if remote.has_user:
        settings.append("credential.helper=")  # a helper would save the URL's password
    git(
        repository,
        "--git-dir=.",
        # Git would write a URL given as an argument into the repository's configuration.
        "--config-env=remote.origin.url=CRONOGRAPH_REMOTE",
        *(word for setting in settings for word in ("-c", setting)),
        *("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"),
        *(*options, "origin", f"+{ref}:{_TIP}"),
        timeout=seconds_left(context),
        CRONOGRAPH_REMOTE=remote.url,
        GIT_ALLOW_PROTOCOL="https:http:ssh:git",
        GIT_NO_LAZY_FETCH="1",
        # Nobody is there to answer a prompt.
        GIT_ASKPASS="",
        SSH_ASKPASS="false",
        SSH_ASKPASS_REQUIRE="force",
    )


def seconds_left(context: Context) -> float:
    return min(TIMEOUT_SECONDS, context.deadline.remaining)
