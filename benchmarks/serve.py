"""The endpoint beside rdflib-endpoint and Oxigraph's server, latency while builds land, and each page's time.

Needs wrk.
"""

import json
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from benchmarks import repository
from benchmarks.harness import REQS2TTL, arguments, peer

TARGETS = {"rdflib-endpoint": 5, "oxigraph": 0.35}
JSON = "application/sparql-results+json"
POINT = (
    "SELECT ?text {{ <http://localhost:7878/requirement/req{:06}> <urn:reqs2ttl:vocab#hasContent> ?text }}"
)
JOIN = """PREFIX rq: <urn:reqs2ttl:vocab#> SELECT ?id ?path ?status {{
  <http://localhost:7878/document/documents/part{}> <http://open-services.net/ns/rm#uses> ?requirement .
  ?requirement rq:hasId ?id ; rq:hasSource ?file . ?file rq:path ?path ; rq:translationStatus ?status }}"""
PAGES = [
    "/",
    "/findings",
    "/requirements",
    "/requirements?page=1000",
    "/requirements?q=Anwendung",
    "/requirements?status=outdated&language=de",
    "/requirements?document=documents/part0",
    "/requirement/req000100",
    "/requirement/req000100?format=ttl",
    "/documents",
    "/document/documents/part0",
    "/query?example=untranslated",
    "/vocab",
    "/health",
]
WRK_SCRIPT = """
local requests, sent = {}, 0
function init(arguments)
  for path in io.lines(arguments[1]) do requests[#requests + 1] = wrk.format(nil, path) end
end
function request() sent = sent + 1 return requests[sent % #requests + 1] end
function done(summary, latency)
  local e = summary.errors
  local failed = e.connect + e.read + e.write + e.status + e.timeout
  print(summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3, failed)
end
"""


def build(folder):
    source = (folder / "repository.git").as_uri()
    subprocess.run([REQS2TTL, "build", source, "--data", folder / "data", "--quiet"], check=True)


def prepare(folder, size, seed):
    repository.generate(folder / "repository.git", size, seed)
    build(folder)
    return folder


def get(port, path, accept="*/*"):
    connection = HTTPConnection("127.0.0.1", port, timeout=600)
    connection.request("GET", path, headers={"Accept": accept})
    with connection.getresponse() as response:
        if response.status != 200:
            sys.exit(f"{path} gave {response.status}: {response.read()[:300]}")
        return response.read()


@contextmanager
def running(*command):
    """Starts a server on a free port, which the command names as PORT."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [str(word).replace("PORT", str(port)) for word in command]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _listens(port):
                if process.poll() is not None:
                    sys.exit(f"{words} exited with {process.returncode}")
                time.sleep(0.1)
            yield port
        finally:
            process.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def ours(folder):
    return running(REQS2TTL, "serve", "--data", folder / "data", "--port", "PORT")


def load(folder, port, paths, clients, seconds):
    """Requests a second, and the 99th percentile in ms."""
    (folder / "paths").write_text("\n".join(paths))
    (folder / "load.lua").write_text(WRK_SCRIPT)
    command = f"wrk -t1 -c{clients} -d{seconds}s --timeout 60s -s load.lua http://127.0.0.1:{port}".split()
    output = subprocess.check_output(
        [*command, "-H", f"Accept: {JSON}", "--", "paths"], cwd=folder, text=True
    )
    rate, p99, failed = map(float, output.splitlines()[-1].split())
    if failed:
        sys.exit(f"{failed:.0f} requests failed:\n{output}")
    return rate, p99


def as_paths(queries, server="reqs2ttl"):
    endpoint = "/" if server == "rdflib-endpoint" else "/sparql"
    return [f"{endpoint}?{urlencode({'query': query})}" for query in queries]


def answer(port, path):
    rows = json.loads(get(port, path, JSON))["results"]["bindings"]
    return sorted(sorted((name, cell["value"]) for name, cell in row.items()) for row in rows)


def compare_throughput(folder, workloads, runs):
    graph = folder / "graph.nt"
    subprocess.run([REQS2TTL, "export", graph, "--data", folder / "data", "--quiet"], check=True)
    rdflib = peer("rdflib-endpoint", "rdflib-endpoint[cli]") / "rdflib-endpoint"
    oxigraph = peer("oxigraph", "oxigraph") / "oxigraph"
    servers = {
        "reqs2ttl": ours(folder),
        "rdflib-endpoint": running(rdflib, "serve", "--host", "127.0.0.1", "--port", "PORT", graph),
        "oxigraph": running(oxigraph, "serve-read-only", "-l", folder / "data/store", "-b", "127.0.0.1:PORT"),
    }
    with ExitStack() as stack:
        ports = {name: stack.enter_context(server) for name, server in servers.items()}
        for job, queries in workloads.items():
            targets = [(port, as_paths(queries, name)) for name, port in ports.items()]
            first, *others = ([answer(port, path) for path in paths[:5]] for port, paths in targets)
            if not all(first) or any(other != first for other in others):
                sys.exit(f"the servers' answers to {job} differ, or are empty")
            for clients in (1, 16):
                rounds = [[load(folder, *target, clients, 2)[0] for target in targets] for _ in range(runs)]
                rates = dict(zip(ports, map(statistics.median, zip(*rounds, strict=True)), strict=True))
                print(f"{job}, {clients} client(s): reqs2ttl {rates['reqs2ttl']:,.0f}/s")
                for name, target in TARGETS.items():
                    ratio = rates["reqs2ttl"] / rates[name]
                    verdict = "met" if ratio >= target else "MISSED"
                    print(
                        f"  {name} {rates[name]:,.0f}/s; {ratio:.2f}× (target {target}×: {verdict})",
                        flush=True,
                    )


def latency_while_builds_land(folder, paths):
    builds = 0
    with ours(folder) as port, ThreadPoolExecutor() as threads:
        for clients in (1, 16):
            load(folder, port, paths, clients, 1)
            _, quiet = load(folder, port, paths, clients, 2)
            loading, before = threads.submit(load, folder, port, paths, clients, 8), builds
            while not loading.done():
                builds += 1
                edit = {"en/requirements/req000001.md": f"The system is of edition {builds}.\n"}
                repository.push(folder / "repository.git", edit)
                build(folder)
            print(
                f"point look-ups, {clients} client(s): p99 {loading.result()[1]:.1f} ms while "
                f"{builds - before} builds land, none failed; {quiet:.1f} ms without builds",
                flush=True,
            )


def time_pages(folder, size):
    print(
        f"pages at {size:,} requirements, in ms: the first request after the start, and the median after it"
    )
    with ours(folder) as port:
        for path in PAGES:
            times = []
            for _ in range(4):
                start = time.perf_counter()
                get(port, path)
                times.append(1000 * (time.perf_counter() - start))
            print(f"  {path:45}{times[0]:8,.0f}{statistics.median(times[1:]):8,.1f}", flush=True)


def main():
    parser = arguments(__doc__, size=10_000)
    parser.add_argument("--page-sizes", type=int, nargs="*", default=[200, 100_000])
    options = parser.parse_args()
    numbers = random.Random(options.seed).sample(range(1, options.size + 1), options.size)
    workloads = {
        "point look-ups": list(map(POINT.format, numbers)),
        "a join of 200 rows": list(map(JOIN.format, range(0, options.size, 100))),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = prepare(Path(scratch, "endpoint"), options.size, options.seed)
        compare_throughput(folder, workloads, options.runs)
        latency_while_builds_land(folder, as_paths(workloads["point look-ups"]))
        for size in options.page_sizes:
            time_pages(prepare(Path(scratch, str(size)), size, options.seed), size)


if __name__ == "__main__":
    main()
