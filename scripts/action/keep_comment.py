"""Keeps the plan in one comment on the pull request."""

import os
import posixpath
import sys
import time
from typing import Any
from urllib.parse import quote

import httpx2
from job import annotate, event, plan_path

_PAUSES = (0, 1, 3)
_IN_SUMMARY = "The plan is in the job summary."


def main() -> int:
    if not (pull := event().get("pull_request")) or not plan_path().exists():
        return 0
    if not (token := os.environ["TOKEN"]):
        annotate("notice", f"There is no token, so there is no comment. {_IN_SUMMARY}")
        return 0
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"}
    with httpx2.Client(headers=headers, timeout=30, event_hooks={"response": [_raise_if_refused]}) as github:
        for pause in _PAUSES:
            time.sleep(pause)
            try:
                # Each try looks again, so a comment that was made but not confirmed is not made twice.
                _keep(github, pull)
            except httpx2.TransportError as error:
                failure = f"GitHub could not be reached ({type(error).__name__})."
            except httpx2.HTTPStatusError as error:
                reply = error.response
                failure = f"GitHub answered {reply.status_code}: {reply.text[:300]}"
                if reply.status_code == 403 and "rate limit" not in reply.text:
                    return _skip(pull, failure)
                if not reply.is_server_error:
                    break
            else:
                return 0
    annotate("error", f"The comment could not be written, so an older one may be out of date. {_IN_SUMMARY} {failure}")
    return 1


def _raise_if_refused(response: httpx2.Response) -> None:
    response.read()
    response.raise_for_status()


def _skip(pull: dict[str, Any], failure: str) -> int:
    source = (pull["head"]["repo"] or {}).get("full_name")  # null once a fork is deleted
    if source != os.environ["GITHUB_REPOSITORY"] or os.environ.get("GITHUB_ACTOR") == "dependabot[bot]":
        annotate("notice", f"This pull request's token is read-only, so there is no comment. {_IN_SUMMARY}")
    else:
        hint = "Give the job `pull-requests: write`, or set `comment: false`."
        annotate("warning", f"The token may not comment. {hint} {_IN_SUMMARY} {failure}")
    return 0


def _keep(github: httpx2.Client, pull: dict[str, Any]) -> None:
    repository = os.environ["GITHUB_REPOSITORY"]
    issues = f"{os.environ['GITHUB_API_URL']}/repos/{repository}/issues"
    comments = f"{issues}/{pull['number']}/comments"
    # Each root in a repository has a comment of its own.
    marker = f"<!-- cronograph plan {quote(posixpath.normpath(os.environ['ROOT']))} -->\n"
    run = f"{os.environ['GITHUB_SERVER_URL']}/{repository}/actions/runs/{os.environ['GITHUB_RUN_ID']}"
    plan = plan_path().read_text(encoding="utf-8")
    body = f"{marker}{plan}\n<sub>For {pull['head']['sha']}, from [this run]({run}).</sub>\n"
    if own := _find(github, comments, marker.strip()):
        github.patch(f"{issues}/comments/{own}", json={"body": body})
    elif not os.environ["UNCHANGED"]:  # a pull request about something else is left in peace
        github.post(comments, json={"body": body})


def _find(github: httpx2.Client, comments: str, marker: str) -> int | None:
    """Anyone can paste the marker, so the author must match too."""
    # The REST API will not tell an Actions token whose it is.
    viewer = github.post(os.environ["GITHUB_GRAPHQL_URL"], json={"query": "{ viewer { login } }"})
    if not (data := viewer.json().get("data")):  # GraphQL refuses with a 200
        raise httpx2.HTTPStatusError("no viewer", request=viewer.request, response=viewer)
    page: str | None = f"{comments}?per_page=100"
    while page:
        reply = github.get(page)
        for comment in reply.json():
            if (comment["user"] or {}).get("login") == data["viewer"]["login"] and comment["body"].startswith(marker):
                return int(comment["id"])
        page = reply.links.get("next", {}).get("url")
    return None


if __name__ == "__main__":
    sys.exit(main())
