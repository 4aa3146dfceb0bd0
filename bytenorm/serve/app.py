"""The service's routes."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from bytenorm import __version__
from bytenorm.errors import BytenormError
from bytenorm.glossary.llm import Llm
from bytenorm.glossary.lookup import Lookup, lookup
from bytenorm.glossary.own import Entry, UserDictionary
from bytenorm.infer.normalizer import Normalizer
from bytenorm.serve.clients import WithProgress, in_own_thread, while_connected
from bytenorm.serve.engine import Asked, Engine
from bytenorm.serve.guard import Guard, is_own_request
from bytenorm.serve.refusals import Refusal, json_response
from bytenorm.serve.upload import Cleaning, Upload, preview
from bytenorm.text.edits import Edit

MOST_CHARACTERS = 200_000
MOST_TEXTS = 2_000

_PAGE = Path(__file__).with_name("page")
_JSON = "application/json"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Language = Literal["vi", "zh", "uz"]
Style = Literal["northern", "southern"]
Share = Annotated[float, Field(ge=0, le=1)]


class Texts(BaseModel):
    """Give `text` or `texts`."""

    model_config = ConfigDict(extra="forbid", strict=True)
    text: str | None = None
    texts: list[str] | None = None
    min_confidence: Share | None = None
    tidy: bool | None = None


class SpokenTexts(Texts):
    language: Language = "vi"
    style: Style | None = None
    lexical: bool = True


class FileQuery(BaseModel):
    name: str
    column: list[str] = []
    position: list[PositiveInt] = Field([], description="Columns by number, from 1")
    sheet: str | None = None
    header_row: NonNegativeInt | None = Field(None, description="From 1; 0 for no header")
    encoding: str = "utf-8"
    only_diacritics: bool = False
    min_confidence: Share | None = None
    language: Language | None = Field(None, description="Gives the spoken form")
    style: Style | None = None
    report: bool = Field(False, description="Gives lines of JSON: progress, and then a report")


class Result(BaseModel):
    text: str
    edits: list[Edit]


class Results(BaseModel):
    results: list[Result]


class NewEntry(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    spelling: str
    standard: str
    note: str = ""


def create_app(
    normalizer: Normalizer | None = None,
    dictionary: UserDictionary | None = None,
    llm: Llm | None = None,
    hosts: Collection[str] = (),
) -> FastAPI:
    """`hosts` are the names, besides localhost, that the server may be reached by."""
    own = dictionary or UserDictionary()
    engine = Engine(normalizer or Normalizer(), own)
    engine.work(Asked())  # a damaged dictionary stops the server here

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        engine.close()

    app = FastAPI(
        title="bytenorm",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # both load their scripts from a CDN
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Guard, hosts=hosts)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(BytenormError, _refused)
    app.add_exception_handler(Refusal, _refused)
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    @app.get("/health")
    async def health() -> dict[str, str | float]:
        return {
            "status": "ok",
            "version": __version__,
            "model": engine.normalizer.config.name,
            "min_confidence": engine.normalizer.min_confidence,
        }

    @app.post("/normalize_text", response_model=Result | Results)
    async def normalize_text(request: Request, body: Texts) -> Response:
        """The standard form, with its edits. Offsets count Unicode code points."""
        return await _answer(engine, request, body, Asked(False, body.min_confidence, body.tidy))

    @app.post("/restore_diacritics", response_model=Result | Results)
    async def restore_diacritics(request: Request, body: Texts) -> Response:
        """Add missing diacritics, and change nothing else."""
        return await _answer(engine, request, body, Asked(True, body.min_confidence))

    @app.post("/speak", response_model=Result | Results)
    async def speak(request: Request, body: SpokenTexts) -> Response:
        """Numbers, dates and symbols as they are said."""
        asked = Asked(
            False, body.min_confidence, body.tidy, body.language, body.style, body.lexical
        )
        return await _answer(engine, request, body, asked)

    @app.post("/preview_file")
    async def preview_file(request: Request, name: str, encoding: str = "utf-8") -> Response:
        """The body is a CSV, TSV or xlsx file, and the answer each sheet's first rows."""
        upload = Upload(name, await request.body())
        reading = upload.through(partial(preview, encoding), engine.text_workers)
        return Response(await while_connected(request.receive, reading), media_type=_JSON)

    @app.post("/normalize_file", response_class=Response, responses={200: {"content": {_XLSX: {}}}})
    async def normalize_file(request: Request, query: Annotated[FileQuery, Query()]) -> Response:
        """The body is a CSV, TSV or xlsx file, and the answer an xlsx file with more columns."""
        work = engine.work(
            Asked(query.only_diacritics, query.min_confidence, None, query.language, query.style)
        )
        columns: list[str | int] = [*query.column, *query.position]
        cleaning = Cleaning(work, columns, query.sheet, query.header_row, query.encoding)
        upload = Upload(query.name, await request.body())
        if query.report:
            return WithProgress(partial(upload.through, cleaning.report, engine.file_workers))
        making = upload.through(cleaning.workbook, engine.file_workers)
        return Response(await while_connected(request.receive, making), media_type=_XLSX)

    @app.get("/dict_lookup", response_model=Lookup)
    async def dict_lookup(request: Request, word: str, ask_llm: bool = True) -> Response:
        """A spelling's standard forms, or a standard word's spellings."""
        asked = llm if ask_llm and is_own_request(request.headers) else None
        found = await in_own_thread(partial(lookup, word, engine.normalizer, own, asked))
        return json_response(found.to_dict())

    @app.get("/dictionary")
    def entries() -> list[Entry]:
        """The user's own dictionary."""
        return list(own.entries().values())

    @app.post("/dictionary", response_model=Entry)
    def add(entry: NewEntry) -> Response:
        """Add an entry, or accept one that an LLM suggested."""
        return json_response(asdict(own.add(entry.spelling, entry.standard, entry.note)))

    @app.delete("/dictionary")
    def remove(spelling: str) -> Entry:
        return own.remove(spelling)

    return app


async def _answer(engine: Engine, request: Request, body: Texts, asked: Asked) -> Response:
    if (body.text is None) == (body.texts is None):
        raise Refusal(422, "invalid", "give either text or texts")
    texts = [body.text] if body.text is not None else body.texts or []
    if len(texts) > MOST_TEXTS or sum(map(len, texts)) > MOST_CHARACTERS:
        cause = f"send at most {MOST_TEXTS:,} texts, of {MOST_CHARACTERS:,} characters in all"
        raise Refusal(413, "too_long", cause, {"limit": MOST_CHARACTERS})
    answers = await engine.normalize(texts, asked, request.receive)
    return json_response(
        answers[0] if body.texts is None else f'{{"results": [{", ".join(answers)}]}}'
    )


def _invalid(request: Request, error: Any) -> Response:
    first = error.errors()[0]
    detail = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    if first["loc"] == ("body",) or first["type"] == "json_invalid":
        detail += "; send a JSON object, with Content-Type: application/json"
    return Refusal(422, "invalid", detail).response()


def _refused(request: Request, error: Any) -> Response:
    return (error if isinstance(error, Refusal) else Refusal.of(error)).response()
