import json
import os
import subprocess
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import bytenorm
from bytenorm.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1"}
os.environ["no_proxy"] = "127.0.0.1,localhost"
for name in ("BYTENORM_LLM_URL", "BYTENORM_LLM_MODEL", "BYTENORM_LLM_KEY"):
    os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def stored_dictionary(tmp_path_factory, monkeypatch):
    """Never the developer's own."""
    path = tmp_path_factory.mktemp("home") / "dictionary.tsv"
    monkeypatch.setenv("BYTENORM_DICTIONARY", str(path))
    return path


@pytest.fixture(scope="session")
def normalizer():
    return bytenorm.Normalizer()


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("BYTENORM_DATA", "-"))
    if not (folder / "heldout").is_dir():
        pytest.skip("this measures on the corpora, and BYTENORM_DATA doesn't point at them")
    return folder


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and give its status, output and errors."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def launch():
    """Start a command in a process of its own."""

    def start(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "bytenorm", *map(str, arguments)]
        return subprocess.Popen(command, **pipes | options)

    return start


@pytest.fixture(scope="session")
def comments():
    """Many distinct comments."""
    starts = ["sp dùng ổn", "ko đc đâu", "hom nay troi dep qua", "mn ơi", "nv pv chậm 😡", "=))"]
    middles = ["giao nhanh lém", "mà k bít sao", "shop ship 25k", "quáaa ngon", 'nói "thật" vs e']
    ends = ["nha", "lun", "rùi :((", "đc ko?", "xem a.com/k"]
    return [
        f"{a}, {b} {number} lần {c}"
        for number in range(2, 10)
        for a in starts
        for b in middles
        for c in ends
    ]


@pytest.fixture(scope="session")
def llm_server():
    """An OpenAI-compatible server on loopback.

    A test may set a word's reply in `replies`, as a status, headers and a body, and may hold it back
    by putting an event in `gates`.
    """
    usual = '```json\n{"standard": "xe đạp", "definition": "<b>Xe</b> hai bánh."}\n```'

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            word = server.asked[-1]["messages"][-1]["content"]
            if word in server.gates:
                server.gates[word].wait(60)
            answer = {"choices": [{"message": {"content": usual}}]}
            status, headers, body = server.replies.get(word, (200, {}, answer))
            if self.headers["User-Agent"].startswith("Python-urllib"):  # as some real hosts do
                status, body = 403, "error code: 1010"
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.replies, server.gates = [], {}, defaultdict(threading.Event)
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    for gate in server.gates.values():
        gate.set()
    server.shutdown()
