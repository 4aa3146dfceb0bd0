"""Show that a server's memory levels off: `python -m benchmarks.service_memory`.

Its memory is mostly caches of words, which comments fill slowly. So every word here is made up, and
the threshold changes with every request.
"""

import json
import random
import subprocess
import sys
from http.client import HTTPConnection

import psutil

_REQUESTS = 1200
_REPORT_EVERY = 200
_WORDS = 130  # few enough for the server to answer without a worker
_LETTERS = "aăâbcdđeêghiklmnoôơpqrstuưvxyáàạếềịóọớúự"


def main() -> None:
    chance = random.Random(0)
    command = [sys.executable, "-m", "bytenorm", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            connection = HTTPConnection(server.stderr.readline().split("/")[2])
            for number in range(_REQUESTS + 1):
                if number % _REPORT_EVERY == 0:
                    resident = psutil.Process(server.pid).memory_info().rss
                    print(f"{number:,} requests: {resident / 1e6:.0f} MB", flush=True)
                words = ("".join(chance.choices(_LETTERS, k=5)) for _ in range(_WORDS))
                body = json.dumps({"text": " ".join(words), "min_confidence": chance.random()})
                headers = {"Content-Type": "application/json"}
                connection.request("POST", "/normalize_text", body, headers)
                with connection.getresponse() as answer:
                    if answer.status != 200:
                        raise RuntimeError(answer.read())
                    answer.read()
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
