"""Clients that leave, bodies that stall and workers that die keep nobody else waiting."""

import asyncio
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from bytenorm.serve import guard, workers
from bytenorm.serve.app import create_app
from bytenorm.serve.refusals import Refusal

LONG = {"text": "ko sao đâu. " * 200}


def post(server, route, body=b"", stated_size=None):
    """A client that has sent this much, and is still connected."""
    client = socket.create_connection(("127.0.0.1", urlsplit(server.address).port))
    head = f"POST /{route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    client.sendall(f"{head}Content-Length: {stated_size or len(body)}\r\n\r\n".encode() + body)
    return client


def worker_processes(server):
    children = psutil.Process(server.pid).children()
    alive = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in alive if "spawn_main" in " ".join(child.cmdline())]


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never came true")


def in_own_loop(coroutine):
    """The browser's tests keep a loop running in the main thread."""
    with ThreadPoolExecutor(1) as apart:
        return apart.submit(asyncio.run, coroutine).result()


def test_abandoned_files_make_way_and_leave_nothing(server, large_csv):
    routes = ("normalize_file?name=a.csv", "normalize_file?name=a.csv&report=true")
    with post(server, routes[0], large_csv), post(server, routes[1], large_csv):
        wait_until(lambda: len(list(server.temporary.glob("bytenorm-*"))) == 2)
        typing = httpx.post(f"{server.address}normalize_text", json=LONG, timeout=30)
        assert typing.json()["text"].startswith("không sao")
    small = httpx.post(f"{server.address}{routes[0]}", content=b"text\nko sao\n", timeout=30)
    assert small.status_code == 200
    wait_until(lambda: not list(server.temporary.glob("bytenorm-*")))


def test_a_worker_that_died_while_idle_is_replaced(server):
    ask = partial(httpx.post, f"{server.address}normalize_text", json=LONG, timeout=30)
    first = ask()
    for process in worker_processes(server):
        process.kill()
    assert ask().json() == first.json()


def test_the_server_stops_whatever_its_clients_are_doing(serve, large_csv, llm_server):
    gate = llm_server.gates["xqstop"]
    with serve() as server:
        for route in ("normalize_text", "normalize_file?name=a.csv"):
            post(server, route, b"half", stated_size=1000).close()
        with (
            post(server, "normalize_text", b'{"text": ', stated_size=1000) as half_sent,
            post(server, "normalize_file?name=a.csv", large_csv),
            socket.create_connection(half_sent.getpeername()) as looking,
        ):
            looking.sendall(b"GET /dict_lookup?word=xqstop HTTP/1.1\r\nHost: localhost\r\n\r\n")
            wait_until(lambda: worker_processes(server) and "xqstop" in str(llm_server.asked[-1:]))
            server.send_signal(signal.SIGTERM)
            # Less than any of these clients would keep it. Its workers hold the pipes open too.
            _, log = server.communicate(timeout=25)
            assert b" 503 " in half_sent.recv(100)
    gate.set()
    assert b"Traceback" not in log and not list(server.temporary.iterdir())


def test_a_stalled_body_is_given_up_on(normalizer, monkeypatch):
    async def half():
        yield b'{"text": '
        await asyncio.Event().wait()

    async def send():
        transport = httpx.ASGITransport(create_app(normalizer))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await client.post("normalize_text", content=half())

    monkeypatch.setattr(guard, "LONGEST_SILENCE", 0.01)
    assert in_own_loop(send()).status_code == 408


def test_a_full_queue_refuses_and_work_that_never_reports_is_killed_once_abandoned(
    tmp_path, monkeypatch
):
    (tmp_path / "tasks.py").write_text("import time\ndef endless(_): time.sleep(600)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(workers, "GRACE", 0.5)

    async def abandon():
        from tasks import endless

        pool = workers.Workers()
        try:
            waiting = [asyncio.create_task(pool.run(endless)) for _ in range(workers.MOST_IN_HAND)]
            await asyncio.sleep(0)
            with pytest.raises(Refusal, match="429"):
                await pool.run(callable)
            for each in waiting:
                each.cancel()
            await asyncio.wait(waiting)
            return await asyncio.wait_for(pool.run(callable), 30)
        finally:
            pool.close()

    assert in_own_loop(abandon()) is True
