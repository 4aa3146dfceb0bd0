"""Have the network score the candidates, and drop those that it finds hopeless."""

import numpy as np

from bytenorm.infer.forks import score_candidates
from bytenorm.infer.lattice import Lattice
from bytenorm.model.graphs import ByteNetwork, Encoded

_VOUCHED = 0.25  # a candidate with this much of the dictionary's vote is reranked in any case
_FIT_DISCOUNT = 0.1  # by fit alone, many more candidates are possible than are worth reranking


def shortlist(
    lattice: Lattice, network: ByteNetwork, encoded: Encoded, least: float, *, accented: bool
) -> Lattice:
    """`accented` says that the candidates are accented forms, which the decoder has not seen."""
    decoder = lattice.vote("decoder")
    if not network.chooses:
        if accented:
            decoder[:] = score_candidates(network, encoded, lattice)
        lattice.network[:] = decoder
        return lattice.only(decoder > least) if accented else lattice

    fit, meant = network.choose(encoded.vectors[lattice.places], lattice.owners, lattice.keys)
    choice = lattice.vote("choice")
    choice[:], lattice.fit[:] = lattice.softmax(meant), lattice.softmax(fit)
    # The choice head assumes that the answer is on offer, and the decoder doesn't.
    decoded = (decoder[lattice.starts] > 0)[lattice.owners]
    lattice.network[:] = np.where(decoded, (choice + decoder) / 2, choice)
    hopeful = np.maximum(lattice.network, _FIT_DISCOUNT * lattice.fit) >= least
    return lattice.only(hopeful | (lattice.vote("dictionary") > _VOUCHED), lone_tokens=False)
