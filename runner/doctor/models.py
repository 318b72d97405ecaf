"""Whether a model can be called. A provider is asked for its list of models, which is free and needs the key."""

import json
from pathlib import Path

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.doctor.result import Result
from runner.language import prices
from runner.language.prices import Model
from runner.models import clients
from runner.net import http


def check_model(model: Model, root: Path) -> Result:
    try:
        sure, message = model.kind.check_files(model.name, root) or _served(model)
    except RunError as error:
        return Result("error", "model", str(model), str(error))
    if prices.highest_cost(model, 1, 1) is None:
        sure, message = False, f"{message} It has no known price, so its cost will be null."
    return Result("ok" if sure else "warning", "model", str(model), message)


def _served(model: Model) -> tuple[bool, str]:
    access = clients.access(model)
    clients.chat_model(model, access, 1, None, 1)
    if not (listing := model.kind.model_list((access.base_url or "").rstrip("/"), access.api_key or "")):
        return False, "Its package is installed and set up. Only a run can show that its key works."
    url, headers = listing
    try:
        body = http.request("GET", url, deadline=Deadline(), allowed_hosts=None, headers=headers, timeout=10).body
        names = [str(listed["id"]) for listed in json.loads(body)["data"]]
    except http.HttpError as error:
        if error.status == 401:
            raise RunError("model", "The provider refuses the key.", "Check the API key.") from None
        if error.status is None or error.transient:
            raise RunError(
                "model", f"The provider does not work: {error}.", "Check the network and the base URL."
            ) from None
        return False, f"The server answers, but lists no models ({error}). Only a run can show that the key works."
    except (ValueError, LookupError, TypeError):
        return False, "The server answers, but not with a list of models. Check the base URL."
    if not any(name.startswith(model.name) for name in names):  # an alias may be listed under its dated name
        return False, "The key works, but the provider does not list this model. Check its name."
    return True, "The key works, and the provider lists it."
