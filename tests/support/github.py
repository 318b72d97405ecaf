"""A stand-in for GitHub on loopback (git and the comments API), and a runner for the steps of a composite action."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import yaml

from tests.support.web import Reply, serve

CHECKOUT = Path(__file__).parents[2]
TOKEN = "token-of-this-job"
BOT = "github-actions[bot]"
REPOSITORY = "team/briefs"


def git(folder, *args):
    return subprocess.run(["git", *args], cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def publish_checkout(folder):
    """A repository of this checkout's files as they are now, committed or not."""
    for name in git(CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    for args in (("init", "-q"), ("add", "-A"), ("commit", "-q", "-m", "Publish")):
        git(folder, *args)
    return folder


class GitHub:
    """Serves the repositories in `shelf`. All but those under /public/ need the token."""

    def __init__(self, shelf):
        self.shelf, self.url = shelf, None
        self.comments = []
        self.read_only = False
        self.faults = []
        """Replies that replace those to the next writes, which still take effect."""

    def add_comment(self, login, body):
        self.comments.append({"id": 5000 + len(self.comments), "user": login and {"login": login}, "body": body})

    def __call__(self, request):
        url, sent = urlsplit(request.path), request.headers.get("authorization")
        if url.path.startswith("/api/"):
            return self._api(request, url) if sent == f"Bearer {TOKEN}" else _json({"message": "Bad credentials"}, 401)
        if url.path.startswith("/public/") or sent == basic(TOKEN):
            return self._git(request, url)
        return Reply(status=401, headers={"WWW-Authenticate": "Basic"})

    def _api(self, request, url):
        issues = f"/api/repos/{REPOSITORY}/issues"
        if url.path == "/api/graphql":
            return _json({"data": {"viewer": {"login": BOT}}})
        if (request.method, url.path) == ("GET", f"{issues}/7/comments"):
            query = {name: int(value) for name, (value,) in parse_qs(url.query).items()}
            size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
            link = {"Link": f'<{self.url}{url.path}?per_page={size}&page={page + 1}>; rel="next"'}
            more = len(self.comments) > size * page
            return Reply(json.dumps(self.comments[size * (page - 1) : size * page]), headers=link if more else {})
        if self.read_only:
            return _json({"message": "Resource not accessible by integration"}, 403)
        if len(body := json.loads(request.body)["body"]) > 65_536:
            return _json({"message": "Body is too long (maximum is 65536 characters)"}, 422)
        if (request.method, url.path) == ("POST", f"{issues}/7/comments"):
            self.add_comment(BOT, body)
        else:
            assert request.method == "PATCH"
            (comment,) = (one for one in self.comments if url.path == f"{issues}/comments/{one['id']}")
            comment["body"] = body
        return self.faults.pop(0) if self.faults else _json({})

    def _git(self, request, url):
        cgi = {"GIT_PROJECT_ROOT": str(self.shelf), "GIT_HTTP_EXPORT_ALL": "1", "REQUEST_METHOD": request.method}
        cgi |= {
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": request.headers.get("content-type", ""),
        }
        cgi |= {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in request.headers.items()}
        done = subprocess.run(["git", "http-backend"], input=request.body, env=os.environ | cgi, capture_output=True)
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Reply(body, int(headers.pop("Status", "200")[:3]), headers)


def basic(token):
    return "Basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()


def _json(value, status=200):
    return Reply(json.dumps(value), status)


@contextmanager
def serve_github(shelf):
    github = GitHub(shelf)
    with serve({"*": github}) as site:

        class Handler(site.RequestHandlerClass):
            def answer(self):
                if len(self.headers.get_all("Authorization", [])) > 1:
                    return self.send_error(400, "Duplicate header: Authorization")
                super().answer()

            do_GET = do_POST = do_PATCH = answer

        site.RequestHandlerClass, github.url = Handler, site.url
        yield github


@dataclass
class Job:
    outcomes: dict = field(default_factory=dict)
    log: str = ""
    summary: str = ""
    outputs: dict = field(default_factory=dict)

    @property
    def failed(self):
        return [step for step, outcome in self.outcomes.items() if outcome == "failure"]

    @property
    def annotations(self):
        return [line for line in self.log.splitlines() if line.startswith("::")]


def run_script(script, folder, env=()):
    """As a runner does for `shell: bash`."""
    bash = ["bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", script]
    env = os.environ | dict(env)
    return subprocess.run(bash, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def run_action(workspace, github, event, inputs=(), *, name="pull_request", action=CHECKOUT, install=False, only=None):
    """Unless `install` is set, this environment stands in for the one that the action would build."""
    definition, job = yaml.safe_load((action / "action.yml").read_text()), Job()
    temp = Path(tempfile.mkdtemp(dir=workspace.parent))
    (temp / "event.json").write_text(json.dumps(event))
    context = {"github.token": TOKEN, "steps.python.outputs.python-path": sys.executable}
    for key, declared in definition["inputs"].items():
        context[f"inputs.{key}"] = dict(inputs).get(key, _expand(declared["default"], context))
    runner = {
        "GITHUB_ACTION_PATH": str(action),
        "GITHUB_API_URL": f"{github.url}/api",
        "GITHUB_EVENT_NAME": name,
        "GITHUB_EVENT_PATH": str(temp / "event.json"),
        "GITHUB_GRAPHQL_URL": f"{github.url}/api/graphql",
        "GITHUB_OUTPUT": str(temp / "output"),
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_RUN_ID": "42",
        "GITHUB_SERVER_URL": github.url,
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
        "GITHUB_WORKSPACE": str(workspace),
        "RUNNER_TEMP": str(temp),
    }
    (temp / "summary").touch()
    for step in (step for step in definition["runs"]["steps"] if "run" in step):
        outcome, script = "skipped", step["run"]
        if step["id"] == "install" and not install:
            script = f'{script.splitlines()[0]}\necho "work={_borrow_environment(temp)}" >> "$GITHUB_OUTPUT"'
        if step["id"].endswith("runtime") and not install:
            script = "true"
        wanted = only is None or step["id"] in ("install", "replay-runtime", "runtime", *only)
        if _holds(step.get("if"), context, job) and wanted:
            (temp / "output").write_text("")
            done = run_script(script, workspace, runner | {k: _expand(v, context) for k, v in step["env"].items()})
            outcome, job.log = "failure" if done.returncode else "success", job.log + done.stdout
            for line in (temp / "output").read_text().splitlines():
                key, _, value = line.partition("=")
                context[f"steps.{step['id']}.outputs.{key}"] = value
        job.outcomes[step["id"]] = context[f"steps.{step['id']}.outcome"] = outcome
    job.summary = (temp / "summary").read_text()
    job.outputs = {key: _expand(output["value"], context) for key, output in definition["outputs"].items()}
    return job


def _borrow_environment(temp):
    (temp / "bin").mkdir()
    for program in ("python", "cronograph"):
        (temp / "bin" / program).write_text(f'#!/bin/sh\nexec "{Path(sys.executable).with_name(program)}" "$@"\n')
        (temp / "bin" / program).chmod(0o755)
    return temp


def _expand(text, context):
    return re.sub(r"\$\{\{ (\S+) }}", lambda match: context.get(match[1], ""), text)


def _holds(condition, context, job):
    """Knows `!cancelled()`, `==` and `&&`. With no status function a step runs only if none has failed."""
    terms = condition.removeprefix("${{ ").removesuffix(" }}").split(" && ") if condition else []
    pairs = [re.fullmatch(r"(\S+) == '(.*)'", term).groups() for term in terms if term != "!cancelled()"]
    return ("!cancelled()" in terms or not job.failed) and all(context.get(key) == value for key, value in pairs)
