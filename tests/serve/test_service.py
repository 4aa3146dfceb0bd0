import io
import json
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import httpx
import openpyxl
import pytest

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
        yield client


def test_one_text_or_many(client):
    answer = client.post("normalize_text", json={"text": "😂 ko sao"}).json()
    assert answer["text"] == "😂 không sao" and answer["edits"][0]["start"] == 2
    answers = client.post("restore_diacritics", json={"texts": ["toi di hoc", ""]}).json()[
        "results"
    ]
    assert [each["text"] for each in answers] == ["tôi đi học", ""]
    assert client.post("speak", json={"text": "2个", "language": "zh"}).json()["text"] == "两个"
    assert (
        client.post("normalize_text", content=rb'{"text": "\ud800"}', headers=JSON).json()["text"]
        == "\ud800"
    )


def test_health_lookup_and_openapi(client):
    assert client.get("health").json()["status"] == "ok"
    assert client.get("dict_lookup?word=mn").json()["meanings"][0]["standard"] == "mọi người"
    assert {"/normalize_text", "/dict_lookup", "/speak"} <= set(
        client.get("openapi.json").json()["paths"]
    )


def test_short_and_long_requests_at_once_get_their_own_answers(client, normalizer, comments):
    texts = ["\n".join(comments), *comments[:100]]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda text: client.post("normalize_text", json={"text": text}), texts)
    assert [answer.json()["text"] for answer in answers] == normalizer(texts)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "JSON"),
        (b"{}", 422, "text or texts"),
        (b"[]", 422, "JSON object"),
        (b'{"text": 5}', 422, "text"),
        (b'{"texts": ["a", null]}', 422, "texts.1"),
        (b'{"txt": "a"}', 422, "txt"),
        (b'{"text": "a", "min_confidence": NaN}', 422, "min_confidence"),
        (b'{"text": "\xff"}', 400, "body"),
        (b"[" * 100_000, 400, "body"),
        (b'{"text": "%s"}' % (b"a" * 200_001), 413, "200,000"),
        (b" " * (2 << 20), 413, "MiB"),
    ],
    ids=range(11),
)
def test_bad_input_names_its_cause(client, body, status, cause):
    answer = client.post("normalize_text", content=body, headers=JSON)
    assert answer.status_code == status and cause in answer.json()["detail"]


def test_a_body_of_unstated_size_is_limited_too(client):
    chunks = iter([b" " * (1 << 19)] * 3)
    assert client.post("normalize_text", content=chunks, headers=JSON).status_code == 413


def test_the_users_dictionary_is_used_at_once(client):
    def normalized():
        return client.post("normalize_text", json={"text": "mua qqx"}).json()["text"]

    client.post("dictionary", json={"spelling": "qqx", "standard": "quần áo"})
    assert normalized() == "mua quần áo"
    client.delete("dictionary?spelling=qqx")
    assert (
        normalized() != "mua quần áo"
        and client.delete("dictionary?spelling=qqx").status_code == 422
    )


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"User-Agent": "Mozilla/5.0"},
        {"Host": "other.example"},
    ],
)
def test_another_site_can_neither_write_nor_spend_llm_calls(client, llm_server, headers):
    before = len(llm_server.asked)
    written = client.post("dictionary", json={"spelling": "a", "standard": "b"}, headers=headers)
    client.get("dict_lookup?word=xqother", headers=headers)
    assert written.status_code in (403, 421) and len(llm_server.asked) == before
    assert "a" not in [entry["spelling"] for entry in client.get("dictionary").json()]


def test_a_csv_comes_back_as_xlsx_with_its_numbers_and_no_formulas(client):
    content = "id;text;stars\n007;=)) ko sao;5\n8;<r>x</r>;4\n".encode("utf-16")
    unnamed = client.post("normalize_file?name=a.csv", content=content).json()
    assert unnamed["columns"] == ["id", "text", "stars"] and unnamed["code"] == "which_column"
    assert unnamed["detail"].startswith("a.csv") and "--" not in unnamed["detail"]
    answer = client.post("normalize_file?name=a.csv&column=text", content=content)
    sheet = openpyxl.load_workbook(io.BytesIO(answer.content)).active
    assert [cell.value for cell in sheet[2]] == ["007", "=)) ko sao", 5, "=)) không sao"]
    assert sheet["D2"].data_type == "s" and sheet["D3"].value == "<r>x</r>"


def test_a_report_follows_the_progress(client, comments):
    content = "\n".join(
        ["a\tb", *(f"ko sao\t{each.replace(chr(34), '')}" for each in comments[:50])]
    )
    route = "normalize_file?name=a.tsv&column=a&position=2&report=true"
    *steps, last = map(json.loads, client.post(route, content=content).text.splitlines())
    shares = [step["done"] for step in steps]
    assert shares and shares == sorted(shares) and 0 <= shares[0] <= shares[-1] <= 1
    assert last["result"]["texts"] == 100
    assert ("ko", "không") in [(row["spelling"], row["written"]) for row in last["result"]["audit"]]
    assert client.post(route, content=b"c\td\nko\tko").json()["error"]["code"] == "no_such_column"


@pytest.mark.parametrize("route", ["preview_file", "normalize_file"])
def test_a_bad_file_is_refused_for_its_own_cause(client, route):
    book = openpyxl.Workbook()
    for row in ["text", *(f"ko sao {number}" for number in range(50))]:
        book.active.append([row])
    book.save(saved := io.BytesIO())
    whole = saved.getvalue()
    inside = ZipFile(saved).getinfo("xl/worksheets/sheet1.xml").header_offset + 100
    for name, content, code in [
        ("a.xlsx", b"", "empty_file"),
        ("a.csv", b"", "empty_file"),
        ("a.xlsx", b"text\nko sao\n", "wrong_format"),
        ("a.csv", whole, "wrong_format"),
        ("a.xlsx", whole[:-200], "damaged_file"),
        ("a.xlsx", whole[:inside] + bytes(40) + whole[inside + 40 :], "damaged_file"),
        ("a.csv", "text\nkhông có".encode("cp1258"), "wrong_encoding"),
        ("a.xls", whole, "unsupported_format"),
    ]:
        answer = client.post(f"{route}?name={name}", content=content)
        assert (answer.status_code, answer.json()["code"]) == (422, code)
        assert "bytenorm-" not in answer.text
