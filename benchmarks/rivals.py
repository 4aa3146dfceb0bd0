"""Sentences a second of random-weight models in the shapes of others, and of two toolkits.

The models get the benefit of the doubt: no time for tokenizing, and no padding.
"""

import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import onnxruntime
import torch
import transformers
from onnxruntime import quantization

# A word, with its punctuation, takes about this many subwords in XLM-R's vocabulary.
_SUBWORDS = 1.3


def per_second(count: int, work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return count / (time.perf_counter() - start)


def _ids(rows: int, length: float) -> torch.Tensor:
    return torch.randint(5, 250, (rows, round(length)))


def _subwords(texts: Sequence[str]) -> float:
    return 2 + _SUBWORDS * mean(len(text.split()) for text in texts)


def _visobert() -> Any:
    library: Any = transformers
    return library.XLMRobertaModel(library.XLMRobertaConfig(vocab_size=15_004)).eval()


def _in_batches(model: Callable[[Any], object], ids: Any) -> float:
    model(ids)
    return per_second(8 * len(ids), lambda: [model(ids) for _ in range(8)])


@torch.inference_mode()
def visobert(texts: Sequence[str]) -> float:
    """12 layers of 768: one pass, in batches of 32, with no output layer."""
    return _in_batches(_visobert(), _ids(32, _subwords(texts)))


def visobert_int8(texts: Sequence[str]) -> float:
    """The same in int8: the better of torch and onnxruntime, each at its best batch size."""
    model, rates = _visobert(), []
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as folder:
        quantize: Any = torch.ao.quantization.quantize_dynamic
        in_torch = quantize(model, {torch.nn.Linear}, torch.qint8)
        for rows in (8, 32, 64):
            ids = _ids(rows, _subwords(texts))
            with torch.inference_mode():
                rates.append(_in_batches(in_torch, ids))
            rates.append(_in_batches(_in_onnxruntime(model, ids, Path(folder)), ids.numpy()))
    return max(rates)


def _in_onnxruntime(model: Any, ids: torch.Tensor, folder: Path) -> Callable[[Any], object]:
    """For one fixed shape, with all of the runtime's optimizations."""
    plain, small = folder / "fp32.onnx", folder / "int8.onnx"
    torch.onnx.export(model, (ids,), plain, verbose=False, external_data=False)
    quantization.quantize_dynamic(plain, small, op_types_to_quantize=["MatMul"])
    session = onnxruntime.InferenceSession(small)
    return lambda batch: session.run(None, {session.get_inputs()[0].name: batch})


@torch.inference_mode()
def bartpho(texts: Sequence[str]) -> float:
    """12 + 12 layers of 1024: greedy generation, in a batch of 32."""
    library: Any = transformers
    model = library.MBartForConditionalGeneration(library.MBartConfig(vocab_size=40_030)).eval()
    return per_second(32, lambda: _generate(model, _ids(32, _subwords(texts)), _subwords(texts)))


@torch.inference_mode()
def byt5_per_word(texts: Sequence[str]) -> float:
    """ByT5-small, reading the whole sentence once for each word."""
    model = byt5_small().eval()
    words, size = mean(len(t.split()) for t in texts), mean(len(t.encode()) for t in texts)
    return per_second(1, lambda: _generate(model, _ids(round(words), size + 3), size / words))


def byt5_small(layers: int = 12) -> Any:
    library: Any = transformers
    shape = {"d_model": 1472, "d_ff": 3584, "num_heads": 6, "num_layers": layers}
    kind = {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}
    config = library.T5Config(
        vocab_size=384, num_decoder_layers=4, decoder_start_token_id=0, **shape, **kind
    )
    model = library.T5ForConditionalGeneration(config)
    model.lm_head = torch.nn.Linear(config.d_model, config.vocab_size, bias=False)  # not tied
    return model


def _generate(model: Any, ids: torch.Tensor, length: float) -> None:
    model.generate(ids, min_new_tokens=round(length), max_new_tokens=round(length))


def _despite_errors(function: Callable[[str], object], text: str) -> None:
    with suppress(KeyError):  # pyvi fails on a few sentences, once it has done their work
        function(text)


def toolkits() -> dict[str, Callable[[str], object]]:
    """Those that are installed: `pip install underthesea pyvi`. None of them reads teen code."""
    found: dict[str, Callable[[str], object]] = {}
    try:
        from pyvi import ViUtils

        found["pyvi add_accents"] = partial(_despite_errors, ViUtils.add_accents)
        import underthesea

        found["underthesea text_normalize"] = underthesea.text_normalize
    except ImportError as error:
        print(f"({error.name} is not installed, so it is left out)")
    return found
