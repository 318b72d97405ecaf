"""How long 200 feeds take when each answers after 200 ms: `python benchmarks/feeds.py`.

They must take at most a tenth of their serial time, plus parsing, which is timed on the same feeds as files. An OPML
file lists them, each has 20 items, and one loopback host serves them all: the worst case for the limit per host.
Times leave out imports, and are the median of three. It exits 1 if the target is missed.
"""

import multiprocessing
import statistics
import sys
import tempfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from runner.core.deadline import Deadline
from runner.sources.context import Surroundings
from runner.sources.opml.spec import Opml
from runner.sources.reader import read_sources

FEEDS, ITEMS, DELAY = 200, 20, 0.2
ITEM = (
    "<item><title>Story {0}</title><link>https://example.com/{0}</link><pubDate>Mon, 04 Jan 2027 06:00:00 GMT</pubDate>"
    f"<description>&lt;p&gt;{'Some words. ' * 40}&lt;/p&gt;</description></item>"
)
FEED = f"<rss><channel><title>News</title>{''.join(map(ITEM.format, range(ITEMS)))}</channel></rss>".encode()


class Server(ThreadingHTTPServer):
    request_queue_size = 256


class Slow(BaseHTTPRequestHandler):
    def do_GET(self):
        time.sleep(DELAY)
        self.send_response(200)
        self.send_header("ETag", '"1"')  # so that each reply is also written to the cache
        self.end_headers()
        self.wfile.write(FEED)

    def log_message(self, *args):
        pass


def seconds(addresses):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for n in range(FEEDS):
            (root / f"{n}.xml").write_bytes(FEED)
        outlines = "".join(f'<outline xmlUrl="{address}"/>' for address in addresses)
        (root / "all.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        around = Surroundings(root, root / "cache", None, None, lambda *asked: [])
        deadline, began = Deadline().within(120, "The benchmark"), time.perf_counter()
        (read,) = read_sources([Opml(opml="all.opml")], folder=root, since=None, deadline=deadline, surroundings=around)
        taken = time.perf_counter() - began
    assert [len(part.items) for _, part in read.parts] == [ITEMS] * len(addresses)
    return taken


def main():
    with Server(("127.0.0.1", 0), Slow) as server:
        serving = multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True)
        serving.start()
        files = [f"{n}.xml" for n in range(FEEDS)]
        urls = [f"http://127.0.0.1:{server.server_port}/{file}" for file in files]
        seconds(urls[:1])  # imports
        rounds = [(seconds(files), seconds(urls)) for _ in range(3)]  # in turns, so that other load falls on both
        parsing, taken = map(statistics.median, zip(*rounds, strict=True))
        serving.terminate()
    target = FEEDS * DELAY / 10 + parsing
    print("| Feeds | Serial s | Parsing s | Target s | Taken s |\n" + "|---" * 5 + "|")
    print(f"| {FEEDS} | {FEEDS * DELAY:.0f} | {parsing:.1f} | {target:.1f} | {taken:.1f} |")
    return taken > target


if __name__ == "__main__":
    sys.exit(main())
