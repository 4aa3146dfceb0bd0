"""The training loop of every stage: under accelerate, and resumable at any moment."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from random import Random

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.state import AcceleratorState
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from tqdm import trange

from bytenorm.infer.candidates import Lexicon
from bytenorm.network.batches import Batch
from bytenorm.network.checkpoints import Checkpoints
from bytenorm.network.model import LOSSES, Network
from bytenorm.network.optimizers import learning_rate, make_optimizers
from bytenorm.recipe import Schedule
from bytenorm.text.examples import Example

Sampler = Callable[[Random], Example]
Judge = Callable[[Network], float]


def make_accelerator(precision: str) -> Accelerator:
    """Precision is the launcher's if there is one, and the recipe's otherwise."""
    if AcceleratorState._shared_state or "ACCELERATE_MIXED_PRECISION" in os.environ:
        # The others wait while the first process prepares a corpus, which may take hours.
        patience = InitProcessGroupKwargs(backend=None, timeout=timedelta(days=2))
        return Accelerator(kwargs_handlers=[patience])
    if precision == "auto":
        cuda = torch.cuda.is_available()
        if cuda:  # a T4 or a V100 only emulates bf16, slowly
            fast = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            fast = torch.cpu._is_avx512_bf16_supported()
        precision = "bf16" if fast else "fp32"
    return Accelerator(mixed_precision="bf16" if precision == "bf16" else "no")


def draw_batch(sample: Sampler, tokens: int, seed: str) -> list[Example]:
    random, examples = Random(seed), []
    while tokens > 0:
        examples.append(sample(random))
        tokens -= len(examples[-1].tokens)
    return examples


@dataclass(frozen=True)
class Batches(Dataset[Batch]):
    """A batch is drawn from its name alone, so any process can make it."""

    network: Network
    sample: Sampler
    lexicon: Lexicon
    workers: int

    def __getitem__(self, wanted: tuple[str, int]) -> Batch:
        name, tokens = wanted
        return self.network.batch(draw_batch(self.sample, tokens, name), self.lexicon)

    def named(self, names: Iterable[str], tokens: int) -> Iterator[tuple[str, Batch]]:
        wanted = [(name, tokens) for name in names]
        fork = "fork" if self.workers else None  # the sampler can't be pickled
        made = DataLoader(
            self, None, sampler=wanted, num_workers=self.workers, multiprocessing_context=fork
        )
        return zip((name for name, _ in wanted), made, strict=True)


def train(
    network: Network,
    batches: Batches,
    schedule: Schedule,
    accelerator: Accelerator,
    output: Path,
    seed: int,
    judge: Judge | None = None,
) -> None:
    """Train and write the weights to `output`, going on from the checkpoint beside it, if any.

    A batch is drawn from its own number alone. So resuming needs no place in the data, and the
    batches are the same however they are shared between processes and accumulation steps.
    """
    network.set_dropout(schedule.dropout)
    optimizers = make_optimizers(network.to(accelerator.device), schedule)
    checkpoints = Checkpoints(output.with_suffix(".checkpoint"), network, optimizers, schedule)
    first, main, name = checkpoints.resume(), accelerator.is_main_process, output.stem
    model = accelerator.prepare(network)
    steps = trange(
        first, schedule.steps, desc=name, initial=first, total=schedule.steps, disable=not main
    )
    smooth, judged = torch.zeros(len(LOSSES)), ""
    processes = accelerator.num_processes
    mine = range(accelerator.process_index, schedule.accumulation * processes, processes)
    names = (f"{seed} {name} {step} {n}" for step in range(first, schedule.steps) for n in mine)
    stream = batches.named(names, schedule.batch_tokens)
    with _curves(output.parent / "curves" / name if main else None, first) as plot:
        for step in steps:
            model.train()
            losses = _backward(model, stream, schedule, accelerator)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            for optimizer in optimizers:
                for group in optimizer.param_groups:
                    group["lr"] = group["scale"] * learning_rate(step, schedule)
                with accelerator.autocast():  # for Muon's matrix products
                    optimizer.step()
                optimizer.zero_grad()
            done = step + 1
            for kind, loss in zip(LOSSES, losses, strict=True):
                plot(f"loss/{kind}", loss, done)
            if main and (done % schedule.save_every == 0 or done == schedule.steps):
                score = judge(network) if judge else 0.0
                checkpoints.save(done, score)
                if judge:
                    plot("dev/ERR", score, done)
                    judged = f", dev ERR {score:.1f}"
            smooth += (losses - smooth) / min(done - first, 50)
            shown = ", ".join(f"{loss:.4f}" for loss in smooth)
            steps.set_postfix_str(f"losses {shown}{judged}", refresh=False)
    accelerator.unwrap_model(model, keep_fp32_wrapper=False).eval()
    accelerator.free_memory()
    if main:
        checkpoints.settle()
        network.save(output)
        checkpoints.path.unlink(missing_ok=True)
    accelerator.wait_for_everyone()


def _backward(
    model: nn.Module,
    stream: Iterator[tuple[str, Batch]],
    schedule: Schedule,
    accelerator: Accelerator,
) -> Tensor:
    """Add up the gradients of this process's share of a step, and return its losses."""
    factors = [schedule.beta if kind == "detection" else schedule.alpha for kind in LOSSES]
    weights = torch.tensor(factors, device=accelerator.device)
    losses = torch.zeros_like(weights)
    for done, (name, batch) in enumerate(islice(stream, schedule.accumulation), 1):
        torch.manual_seed(Random(name).getrandbits(63))
        batch = batch.to(accelerator.device)
        with nullcontext() if done == schedule.accumulation else accelerator.no_sync(model):
            # By the nominal size, which is the same in every process, so none need be asked.
            loss = model(batch) / (schedule.batch_tokens * schedule.accumulation)
            accelerator.backward(loss @ weights)
        losses += loss.detach()
    return losses.cpu()


@contextmanager
def _curves(folder: Path | None, first: int) -> Iterator[Callable[..., object]]:
    """For TensorBoard, where it is installed. What a killed run wrote after `first` is dropped."""
    if folder is None or not find_spec("tensorboard"):
        yield lambda *_: None
        return
    from torch.utils.tensorboard import SummaryWriter

    with SummaryWriter(folder, purge_step=first + 1) as writer:
        yield writer.add_scalar
