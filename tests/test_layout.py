import ast
import subprocess
import sys
from pathlib import Path

import pytest

import bytenorm

PACKAGE = Path(bytenorm.__file__).parent
ORDER = """errors text io corpora noise lexicon model recipe infer spoken evaluation files glossary
serve network training pretrain finetune cli""".split()
KNOW_TORCH = {"network", "training", "pretrain", "finetune"}


def imports(part, skip=None):
    for path in [*PACKAGE.glob(f"{part}/**/*.py"), *PACKAGE.glob(f"{part}.py")]:
        if path.parent.name == skip:
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield node.module.split(".")
            elif isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)


def test_every_part_has_its_place():
    assert {path.stem for path in PACKAGE.iterdir() if path.name[0] != "_"} == {
        *ORDER,
        "models",
        "py",
    }


@pytest.mark.parametrize("part", ORDER)
def test_imports_point_one_way(part):
    used = {names[1] for names in imports(part) if names[0] == "bytenorm" and names[1:]}
    assert used <= set(ORDER[: ORDER.index(part) + 1])
    if part == "text":
        assert used == {"text"}
    if part not in KNOW_TORCH:
        libraries = {names[0] for names in imports(part, skip="training")}
        assert not {"torch", "accelerate", "transformers"} & libraries


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import bytenorm.cli.main", "numpy onnxruntime regex"),
        (
            "import bytenorm; bytenorm.normalize('ko'); bytenorm.speak('3/4')",
            "torch pyarrow fastapi",
        ),
        ("import bytenorm.finetune.whole", "datasets evaluate transformers wordfreq matplotlib"),
    ],
)
def test_nothing_is_loaded_before_it_is_needed(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not set(unwanted.split()) & set(loaded)


def test_every_public_name_exists():
    assert all(getattr(bytenorm, name) for name in bytenorm.__all__)
