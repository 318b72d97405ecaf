import json
import subprocess
import sys

NOISY = """
import logging, threading, warnings
from runner.core import events
from runner.security import secrets
from runner.daemon.logs import log_as_json

log_as_json()
secrets.hide("KEY", "a-hidden-value")
for n in range(2):
    events.info("ours", said="a-hidden-value")
    record = logging.makeLogRecord({"name": "dbos", "msg": f"Full.\\n{n}", "levelno": 30, "created": 0})
    logging.getLogger("dbos").handle(record)
warnings.warn("Old.")
threading.Thread(target=lambda: 1 / 0).start()
"""


def test_every_line_is_json_with_no_secret_and_no_library_repeats_itself():
    said = subprocess.run([sys.executable, "-c", NOISY], capture_output=True, text=True, check=True).stderr
    assert [(line["event"], line.get("said") or line.get("logger")) for line in map(json.loads, said.splitlines())] == [
        ("ours", "${KEY}"),
        ("library.message", "dbos"),
        ("ours", "${KEY}"),
        ("library.message", "py.warnings"),
        ("thread.crashed", None),
    ]
