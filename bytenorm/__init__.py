"""Turn Vietnamese as people type it into standard Vietnamese, and leave the rest alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bytenorm.errors import BytenormError

if TYPE_CHECKING:
    from bytenorm.evaluation.report import evaluate
    from bytenorm.files.convert import normalize_file
    from bytenorm.glossary.llm import Llm
    from bytenorm.glossary.lookup import lookup
    from bytenorm.glossary.own import UserDictionary
    from bytenorm.glossary.report import write_audit
    from bytenorm.infer.normalizer import Normalizer, normalize, restore_diacritics
    from bytenorm.spoken.speaker import Speaker, speak
    from bytenorm.text.edits import Edit, apply_edits
    from bytenorm.text.labels import carry_spans, carry_tags

__version__ = "0.2.0"
__all__ = [
    "BytenormError",
    "Edit",
    "Llm",
    "Normalizer",
    "Speaker",
    "UserDictionary",
    "apply_edits",
    "carry_spans",
    "carry_tags",
    "evaluate",
    "lookup",
    "normalize",
    "normalize_file",
    "restore_diacritics",
    "speak",
    "write_audit",
]

_HOMES = {
    "evaluation.report": ["evaluate"],
    "files.convert": ["normalize_file"],
    "glossary.llm": ["Llm"],
    "glossary.lookup": ["lookup"],
    "glossary.own": ["UserDictionary"],
    "glossary.report": ["write_audit"],
    "infer.normalizer": ["Normalizer", "normalize", "restore_diacritics"],
    "spoken.speaker": ["Speaker", "speak"],
    "text.edits": ["Edit", "apply_edits"],
    "text.labels": ["carry_spans", "carry_tags"],
}


def __getattr__(name: str) -> Any:
    """Load numpy and onnxruntime at first use, so that importing and `--help` are instant."""
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"bytenorm.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'bytenorm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
