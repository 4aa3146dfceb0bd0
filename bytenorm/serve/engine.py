"""Answer short requests together and at once, and send long ones to another process."""

import asyncio
from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

from starlette.types import Receive

from bytenorm.files.plain import explained
from bytenorm.files.work import Work
from bytenorm.glossary.own import UserDictionary
from bytenorm.infer.normalizer import Normalizer
from bytenorm.serve.clients import while_connected
from bytenorm.serve.workers import Progress, Workers
from bytenorm.spoken.speaker import Speaker

_SHORT = 1000  # characters: some 5 ms of work, which other requests can wait for
_MOST_SETTINGS = 64


class Asked(NamedTuple):
    only_diacritics: bool = False
    min_confidence: float | None = None
    tidy: bool | None = None
    language: str | None = None
    """To read aloud in."""
    style: str | None = None
    lexical: bool = True


def answer(work: Work, texts: list[str], progress: Progress | None = None) -> list[str]:
    """Each text's result, as JSON. It takes seconds at most, so it tells of no progress."""
    return list(map(explained, work(texts)[0]))


class Engine:
    def __init__(self, normalizer: Normalizer, dictionary: UserDictionary | None) -> None:
        self.normalizer, self._dictionary = normalizer, dictionary
        self._entries: object = None
        self._works: dict[Asked, Work] = {}
        self._short: dict[Asked, list[tuple[list[str], asyncio.Future[list[str]]]]] = defaultdict(
            list
        )
        # Apart, since a file takes minutes, and somebody who is typing can't wait behind it.
        self.text_workers, self.file_workers = Workers(), Workers()

    def work(self, asked: Asked) -> Work:
        entries = self._dictionary and self._dictionary.entries()
        if entries is not self._entries or len(self._works) > _MOST_SETTINGS:
            self._entries, self._works = entries, {}
        if asked not in self._works:
            changes: dict[str, Any] = {"min_confidence": asked.min_confidence, "tidy": asked.tidy}
            if self._dictionary:
                changes["replacements"] = {
                    **self._dictionary.replacements(),
                    **self.normalizer.options.replacements,
                }
            changes = {name: value for name, value in changes.items() if value is not None}
            normalizer = self.normalizer.with_options(**changes)
            speaker = asked.language and Speaker(
                asked.language, style=asked.style, normalizer=normalizer, lexical=asked.lexical
            )
            self._works[asked] = Work(speaker or normalizer, asked.only_diacritics, edits=True)
        return self._works[asked]

    async def normalize(self, texts: list[str], asked: Asked, receive: Receive) -> list[str]:
        if sum(map(len, texts)) + len(texts) > _SHORT:
            answering = self.text_workers.run(partial(answer, self.work(asked), texts))
            return await while_connected(receive, answering)
        loop = asyncio.get_running_loop()
        if not self._short[asked]:
            loop.call_soon(self._flush, asked)  # after the other requests that have already arrived
        future: asyncio.Future[list[str]] = loop.create_future()
        self._short[asked].append((texts, future))
        return await future

    def _flush(self, asked: Asked) -> None:
        requests = [request for request in self._short.pop(asked) if not request[1].done()]
        try:
            answers = iter(
                answer(self.work(asked), [text for texts, _ in requests for text in texts])
            )
        except Exception as error:
            for _, future in requests:
                future.set_exception(error)
            return
        for texts, future in requests:
            future.set_result([next(answers) for _ in texts])

    def close(self) -> None:
        self.text_workers.close()
        self.file_workers.close()
