"""Score given candidates with the byte decoder, asking it only where they part ways.

"co" has a dozen accented forms, but in UTF-8 they differ at three places in all.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bytenorm.infer.lattice import Lattice
from bytenorm.lexicon.ngrams import Floats
from bytenorm.model.graphs import ByteNetwork, Encoded
from bytenorm.model.inputs import END, LONGEST_OUTPUT, PAD, Ints, byte_ids

_HOPELESS = 3e-3  # such a candidate keeps the chance that it has so far


@lru_cache(maxsize=1 << 13)
def _forks(texts: tuple[str, ...]) -> tuple[bytes, bytes]:
    """The prefixes after which the texts differ, and (fork, byte, text) for each way on."""
    ways: dict[tuple[int, ...], list[tuple[int, int]]] = {}
    for number, text in enumerate(texts):
        ids = [PAD, *byte_ids(text), END][: LONGEST_OUTPUT + 1]
        for at in range(1, len(ids)):
            ways.setdefault(tuple(ids[:at]), []).append((ids[at], number))
    prefixes, steps = array("h"), array("h")
    forks = [(prefix, on) for prefix, on in ways.items() if len(dict(on)) > 1]
    for fork, (prefix, on) in enumerate(forks):
        prefixes.extend([len(prefix), *prefix, *[PAD] * (LONGEST_OUTPUT - len(prefix))])
        steps.extend(value for way in on for value in (fork, *way))
    return prefixes.tobytes(), steps.tobytes()


def _table(blobs: Sequence[bytes], width: int) -> tuple[NDArray[np.int16], Ints]:
    """The rows of all, and whose each is."""
    sizes = np.fromiter(map(len, blobs), np.int64) // (2 * width)
    rows = np.frombuffer(b"".join(blobs), np.int16).reshape(-1, width)
    return rows, np.repeat(np.arange(len(blobs)), sizes)


def score_candidates(network: ByteNetwork, encoded: Encoded, lattice: Lattice) -> Floats:
    """The network's probability of each candidate."""
    edges = [*lattice.starts.tolist(), len(lattice.texts)]
    forks = [_forks(tuple(lattice.texts[a:b])) for a, b in pairwise(edges)]
    prefixes, askers = _table([each for each, _ in forks], 1 + LONGEST_OUTPUT)
    steps, owners = _table([each for _, each in forks], 3)
    asked = np.searchsorted(askers, owners) + steps[:, 0]
    candidates, lengths = lattice.starts[owners] + steps[:, 2], prefixes[asked, 0]
    change = encoded.change(lattice.places)
    chances: Floats = change[lattice.owners].astype(np.float32)
    for length in np.unique(lengths).tolist():
        mine = np.flatnonzero((lengths == length) & (chances[candidates] > _HOPELESS))
        if len(mine):
            rows, row = np.unique(asked[mine], return_inverse=True)
            written = prefixes[rows, 1 : 1 + length].astype(np.int64)
            following = network.step(encoded, lattice.places[askers[rows]], written)
            chances[candidates[mine]] *= following[row, steps[mine, 1]]
    chances[lattice.starts] = 1 - change
    return chances
