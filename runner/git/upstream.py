"""Where a daemon's commits come from: this repository, or a mirror of a remote."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

import filelock

from runner.core import events
from runner.core.disk import writing_in
from runner.git.checkout import building, discard
from runner.git.program import GitError, git
from runner.git.worktree import resolve
from runner.security import secrets

_FETCH_SECONDS = 120
_VERIFY_SECONDS = 600
_TIP = "refs/cronograph/tip"
_SHA = re.compile("[0-9a-f]{7,64}")


@dataclass(frozen=True)
class Upstream:
    repository: Path
    prefix: str
    ref: str
    url: str | None = None
    """May hold `${NAME}`. It is never written into the mirror."""
    signed: bool = False
    allowed_signers: Path | None = None

    def head(self, timeout: float = _FETCH_SECONDS) -> str:
        """The commit that the ref names now. Raises GitError."""
        if self.url:
            self.repository.parent.mkdir(parents=True, exist_ok=True)
            try:
                with filelock.FileLock(self.repository.with_suffix(".lock"), timeout=timeout):
                    commit = self._fetch(self.url, timeout)
            except filelock.Timeout:
                raise GitError("Another daemon in this state folder is still fetching.") from None
        else:
            commit = resolve(self.repository, self.ref)
        if commit is None:
            raise GitError(f"There is no commit at {self.ref!r}.", "Check --ref.")
        return commit

    def discard_damaged_mirror(self) -> None:
        """The next fetch then makes a new one. This reads every object, so it is for after a failure."""
        if not self.url or not self.repository.exists():
            return
        with contextlib.suppress(filelock.Timeout), filelock.FileLock(self.repository.with_suffix(".lock"), timeout=0):
            try:
                read_all = ("rev-list", "--all", "--verify-objects", "--quiet")
                git(self.repository, "--git-dir=.", *read_all, timeout=_VERIFY_SECONDS)
            except GitError as error:
                events.warning("mirror.discarded", error=str(error))
                discard(self.repository)

    def _fetch(self, written: str, timeout: float) -> str | None:
        url = secrets.expand(written)
        if credentials := re.match(r"https?://([^/@]+)@", url):
            for part in credentials[1].split(":"):
                secrets.hide("REPO_CREDENTIAL", part)
        if not self.repository.is_dir():
            with building(self.repository) as draft:  # in half a mirror, git would use the repository above it
                git(draft, "init", "--quiet", "--bare")
        if _SHA.fullmatch(self.ref) and (known := resolve(self.repository, self.ref)):
            return known
        for stale in self.repository.glob("refs/**/*.lock"):  # left by a fetch that was killed; only we write here
            stale.unlink(missing_ok=True)

        def fetch(*refspecs: str) -> None:
            options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--end-of-options")
            # Without --git-dir, a damaged mirror would pass for the repository above.
            own = ("--git-dir=.", "-c", "gc.autoDetach=false")
            with writing_in(self.repository):
                git(self.repository, *own, "fetch", *options, url, *refspecs, timeout=timeout)

        try:
            fetch(f"+{self.ref}:{_TIP}")
        except GitError:
            if not _SHA.fullmatch(self.ref):
                raise
            fetch("+refs/heads/*:refs/cronograph/heads/*", "+refs/tags/*:refs/cronograph/tags/*")  # a SHA is not a ref
            return resolve(self.repository, self.ref)
        return resolve(self.repository, _TIP)

    def signature_fault(self, commit: str) -> str | None:
        """If it must be signed, why it is not by a key in the GPG keyring or among the allowed SSH signers."""
        if not self.signed and not self.allowed_signers:
            return None
        signers = ("-c", f"gpg.ssh.allowedSignersFile={self.allowed_signers}") if self.allowed_signers else ()
        if not re.search(r"(?m)^gpgsig", git(self.repository, "cat-file", "commit", commit).partition("\n\n")[0]):
            return "It is not signed."
        try:
            git(self.repository, *signers, "verify-commit", commit)
        except GitError as error:
            return f"Its signature is not by a trusted key. {error.message}"
        return None
