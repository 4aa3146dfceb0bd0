import json
import os
import pty
import signal
import time
import unicodedata
from pathlib import Path

import pytest

from bytenorm.glossary.own import read_entries


def test_a_text(cli):
    assert cli("normalize", "ko đc", "đâu") == (0, "không được đâu\n", "")
    assert cli("restore", "toi di hoc")[1] == "tôi đi học\n"
    assert cli("speak", "ko có 105k", "--style", "southern")[1] == "không có một trăm lẻ năm ngàn\n"
    assert (
        cli("normalize", "ko đc sp", "--keep", "ko", "--replace", "sp=hàng")[1] == "ko được hàng\n"
    )
    answer = json.loads(cli("normalize", "--json", "ko sao")[1])
    assert answer["text"] == "không sao" and answer["edits"][0]["end"] == 2


def test_a_file_its_summary_and_its_report(cli, tmp_path):
    source, report = tmp_path / "a.csv", tmp_path / "report.tsv"
    source.write_text("id,text\n" + "1,ko mua xqzt đâu\n" * 3, "utf-8")
    status, _, summary = cli(
        "normalize", source, "--column", "text", "-o", tmp_path / "b.csv", "--report", report
    )
    assert status == 0 and "3 texts, 3 changed" in summary and "ko → không" in summary
    listed = report.read_text("utf-8")
    assert "\nxqzt\t\t\t3\t" in listed and "không" not in listed
    assert read_entries(report) == {}  # a guess is never put to use unasked
    report.write_text(listed.replace("xqzt\t\t", "xqzt\t\txe"), "utf-8")
    assert cli("normalize", "mua xqzt", "--dictionary", report)[1] == "mua xe\n"


def test_several_files_and_columns_with_one_audit(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("title,body\nko sao,đc rồi\n", "utf-8")
    command = "normalize a.csv b.csv -o out --column title --column body --audit audit.csv".split()
    assert "4 texts, 4 changed" in cli(*command)[2]
    assert Path("out/b.csv").read_text("utf-8").endswith("ko sao,đc rồi,không sao,được rồi\n")
    assert "\nko,không,,2," in Path("audit.csv").read_text("utf-8")
    assert "a file of its own" in cli(*command, "--overwrite", "--dictionary", "audit.csv")[2]


def test_no_header(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("ko sao\n", "utf-8")
    assert cli("normalize", path, "-o", "-")[2].endswith("(see --header-row and --no-header)\n")
    assert cli("normalize", path, "--no-header")[1] == "ko sao,không sao\n"


def test_a_message_names_an_option_only_if_it_would_help(cli, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"original,normalized\nkh\xf4ng,k\n")
    assert cli("corpora", path)[2].endswith("save it as UTF-8 (see --encoding)\n")
    assert cli("evaluate", path)[2].endswith("save it as UTF-8\n")
    assert cli("normalize", "ko", "--dictionary", path)[2].endswith("save it as UTF-8\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlsx", b"PK\x03\x04\xff", "not text, but an xlsx workbook"),
        ("a.txt", b'[\n  {\n    "original": "ko",\n', "but JSON"),
        ("a.txt", "ko\tkhông\n".encode(), "but columns with tabs"),
        ("a.txt", "original,normalized\nko,không\n".encode(), "but CSV"),
    ],
)
def test_evaluate_takes_no_pairs_for_clean_text(cli, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    status, _, error = cli("evaluate", tmp_path / name)
    assert status == 1 and message in error


def test_evaluate_reads_a_json_array_and_scores_nfd_as_nfc(cli, tmp_path):
    pairs = [{"original": "ko sao đâu bạn", "normalized": "không sao đâu bạn"}]
    text = unicodedata.normalize("NFD", json.dumps(pairs, ensure_ascii=False))
    (path := tmp_path / "a.json").write_text(text, "utf-8")
    for options, system in (([], "bytenorm"), (["--predictions", path], "output")):
        scores = json.loads(cli("evaluate", path, "--json", "--samples", 0, *options)[1])["scores"]
        assert scores[system]["err_word_aligned"]["value"] == 100


def test_standard_output_by_name_is_added_to_and_never_replaced(launch, tmp_path):
    (log := tmp_path / "log").write_text("before\n")
    with log.open("ab") as stream:
        process = launch("normalize", "-o", "/dev/stdout", "--overwrite", stdout=stream)
        process.communicate(b"ko sao\n", timeout=60)
    assert log.read_text("utf-8") == "before\nkhông sao\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "normalize no.txt -o -",
        "normalize a --model nowhere",
        "evaluate nothing",
        "lookup " + "a" * 99,
        "train no.toml --run x",
        "pretrain a.toml",
        "benchmark xx --baselines --run x",
    ],
)
def test_an_error_is_one_line(cli, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output, error = cli(*arguments.split())
    assert (status, output, error.count("\n")) == (1, "", 1) and not list(tmp_path.iterdir())


def test_noise_and_corpora(cli, tmp_path):
    clean = "mọi người không được đi đâu với tôi"
    noised = [cli("noise", clean, "--seed", seed)[1] for seed in (1, 1, 2, 3)]
    assert noised[0] == noised[1] and len(set(noised)) > 1
    (pairs := tmp_path / "a.csv").write_text(
        "original,normalized\n" + "mn ơi,mọi người ơi\n" * 2, "utf-8"
    )
    assert cli("corpora", pairs, "--align")[1] == "mn\tmọi người\nơi\tơi\n\n" * 2
    assert json.loads(cli("noise", "--estimate", pairs)[1])["words"] == {"mọi người": {"mn": 0.5}}
    assert "vilexnorm/train" in cli("corpora")[1]


def test_standard_input_is_answered_line_by_line_before_and_after_workers_start(launch, comments):
    with launch("normalize", "--workers", 2) as process:
        for _ in range(12):
            lines = "".join(f"{text}\n" for text in comments[:700]) + "ko sao\n"
            process.stdin.write(lines.encode())
            process.stdin.flush()
            assert [process.stdout.readline() for _ in range(701)][-1].decode() == "không sao\n"
        assert process.communicate(timeout=60) == (b"", b"") and process.returncode == 0


def test_a_closed_pipe_ends_quietly(launch, comments, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(comments * 30), "utf-8")
    with launch("normalize", tmp_path / "a.txt", "-o", "-", "--workers", 2) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait() == 141


def listen_to_ctrl_c():
    """A background job starts with Ctrl-C ignored, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def has_loaded(process, library):
    return library in Path(f"/proc/{process.pid}/maps").read_text()


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [pid for path in children for pid in path.read_text().split()][1:]  # less a tracker


MOMENTS = {
    "loading": lambda process, _: has_loaded(process, "numpy"),
    "workers starting": lambda process, _: workers_of(process),
    "writing": lambda _, folder: any(path.stat().st_size for path in folder.glob(".b.txt*")),
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_pressed_again_and_again_ends_quietly_and_leaves_no_file(
    launch, comments, tmp_path, moment
):
    if moment != "writing" and not Path("/proc/thread-self/children").exists():
        pytest.skip("this needs Linux's /proc to see what the command is doing")
    (tmp_path / "a.txt").write_text("\n".join(comments * 300), "utf-8")
    options = {"cwd": tmp_path, "start_new_session": True, "preexec_fn": listen_to_ctrl_c}
    with launch("normalize", "a.txt", "-o", "b.txt", "--workers", 2, **options) as process:
        while not MOMENTS[moment](process, tmp_path):
            assert process.poll() is None
            time.sleep(0.005)
        for _ in range(3):
            os.killpg(process.pid, signal.SIGINT)
            time.sleep(0.02)
        assert process.communicate(timeout=60) == (b"", b"") and process.returncode == 130
    assert os.listdir(tmp_path) == ["a.txt"]


def test_a_terminal_gets_a_prompt_with_colours(launch, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    ours, theirs = pty.openpty()
    with launch("normalize", stdin=theirs, stdout=theirs) as process:
        os.close(theirs)
        seen = b""
        for awaited, answer in ((b"> ", b"ko sao\n"), (b"%\x1b[0m\r\n", b""), (b"> ", b"\x04")):
            while awaited not in seen.rpartition(b"ko sao")[2]:
                seen += os.read(ours, 1)
            os.write(ours, answer)
        assert process.wait(60) == 0
    os.close(ours)
    assert "\x1b[1;32mkhông\x1b[0m sao" in seen.decode()
