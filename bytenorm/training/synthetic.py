"""The stream of noised sentences."""

from itertools import accumulate
from random import Random

from bytenorm.noise.noiser import Noiser
from bytenorm.noise.rates import Rates
from bytenorm.recipe import Text
from bytenorm.text.examples import Example
from bytenorm.training.run import Run
from bytenorm.training.sentences import Sentences

_LONGEST = 28


class Synthetic:
    def __init__(self, run: Run) -> None:
        texts = run.recipe.data.text or (Text(run.recipe.data.train),)
        self.noiser = Noiser(Rates.load(run.rates_path), run.recipe.noise, run.tokenizer)
        self.sources = [Sentences(run.text_path(n), run.tokenizer) for n in range(len(texts))]
        self._foreign = [text.kind == "foreign" for text in texts]
        self._shares = list(accumulate(text.share for text in texts))

    def sample(self, random: Random, *, held_out: bool = False, noise: bool = True) -> Example:
        [number] = random.choices(range(len(self.sources)), cum_weights=self._shares)
        clean = self.sources[number].sample(random, held_out=held_out)
        tokens, targets = clean.tokens, clean.targets
        if len(tokens) > _LONGEST:  # so that long formal sentences don't crowd out the comments
            start = random.choice(
                [0, len(tokens) - _LONGEST, random.randrange(len(tokens) - _LONGEST)]
            )
            tokens, targets = tokens[start : start + _LONGEST], targets[start : start + _LONGEST]
        if len(tokens) > 1 and tokens[-1].text == "." and random.random() < 0.3:
            tokens, targets = tokens[:-1], targets[:-1]  # a full stop must not be what says "clean"
        clean = Example(tokens, targets)
        return self.noiser.example(clean, random) if noise and not self._foreign[number] else clean
