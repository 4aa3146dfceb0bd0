"""The streams of noised sentences: natural ones, lessons, and dense ones."""

from dataclasses import asdict, replace
from functools import cached_property
from itertools import accumulate, groupby
from random import Random

from bytenorm.noise.noiser import Noiser, Style
from bytenorm.noise.rates import Rates
from bytenorm.noise.words import scream
from bytenorm.text.examples import Example
from bytenorm.training.concordance import Concordance
from bytenorm.training.lessons import Lessons, Syllabus
from bytenorm.training.run import Run

_LONGEST = 28
_SHORT = 0.1  # the share cut down to a few words, like a title, a query or a chat
_NAMES = 0.05  # the share of bare sentences cut down to a name
_SCREAMS = 0.01
_RIVALS = 1 / 7
_LESSONS = ("senses", "unknown", "stay")
_LIGHT_TEEN_CODE = (0.0, 0.0, 0.3, 1.0)
_BARE_AS_DENSE = 0.15  # stripping every mark is natural enough, but `fit` must learn it too


class Synthetic:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.noiser = Noiser(Rates.load(run.rates_path), run.recipe.noise, run.tokenizer)
        self.sources = run.prepared_texts()
        self._foreign = [text.kind == "foreign" for text in run.texts]
        self._shares = list(accumulate(text.share for text in run.texts))
        self._dense = asdict(run.recipe.dense)

    @cached_property
    def _lessons(self) -> Lessons:
        run = self._run
        syllabus = Syllabus(run.lexicon)
        return Lessons(syllabus, Concordance(run.concordance_path), self.sources, run.tokenizer)

    def sample(self, random: Random, *, held_out: bool = False, noise: bool = True) -> Example:
        """A sentence with noise at the estimated rates."""
        clean, foreign = self._sentence(random, held_out)
        clean = _cropped(clean, random)
        if foreign or not noise:
            return clean
        noised = self.noiser.example(clean, random)
        if self._run.is_dense and random.random() < _SCREAMS:
            at, token = random.choice([0, len(noised.tokens)]), self.noiser.token(scream(random))
            noised.tokens.insert(at, token)
            noised.targets.insert(at, token.key)
        return noised

    def misspelt(self, random: Random, *, held_out: bool = False) -> Example:
        """A sentence with one slip, and no other noise."""
        clean, foreign = self._sentence(random, held_out)
        clean = _cropped(clean, random)
        return clean if foreign else self.noiser.example(clean, random, Style(slipped=True))

    def lesson(self, random: Random, *, held_out: bool = False) -> Example:
        """A rare sense or a token that must stay, amid natural noise."""
        [kind] = random.choices(_LESSONS, [self._dense[kind] for kind in _LESSONS])
        if lesson := self._lessons.draw(kind, random, held_out=held_out):
            return self.noiser.example(lesson, random)
        return self.sample(random, held_out=held_out)

    def mixed(self, random: Random) -> Example:
        """What a network is pretrained on. One with a choice head gets dense sentences too."""
        if not self._run.is_dense:
            return self.sample(random)
        [kind] = random.choices(list(self._dense), list(self._dense.values()))
        if kind == "natural":
            return self.sample(random)
        if kind in _LESSONS and (lesson := self._lessons.draw(kind, random)):
            return self._taught(lesson, kind, random)
        clean, foreign = self._sentence(random, held_out=False)
        if foreign:
            return replace(_cropped(clean, random), dense=kind != "bare")
        if kind == "bare":
            return self._bare(clean, random)
        style = Style(
            random.choice(_LIGHT_TEEN_CODE), recased=random.random() < 0.15, rivals=_RIVALS
        )
        return self.noiser.example(replace(_cropped(clean, random), dense=True), random, style)

    def _sentence(self, random: Random, held_out: bool) -> tuple[Example, bool]:
        [number] = random.choices(range(len(self.sources)), cum_weights=self._shares)
        return self.sources[number].sample(random, held_out=held_out), self._foreign[number]

    def _taught(self, lesson: Example, kind: str, random: Random) -> Example:
        """Tokens that stay are no rarer than this in life, so detection may learn from them."""
        style = self.noiser.natural_style(random)
        if random.random() < self._run.recipe.dense.natural / 2 + (0.3 if kind == "stay" else 0):
            return self.noiser.example(lesson, random, style)
        style = replace(style, rivals=random.choice((0.0, _RIVALS / 2)))
        return self.noiser.example(replace(lesson, dense=True), random, style)

    def _bare(self, clean: Example, random: Random) -> Example:
        name = self._name(clean, random) if random.random() < _NAMES else None
        style = Style(
            0.0 if name else random.choice(_LIGHT_TEEN_CODE),
            marks="none" if name or random.random() < 0.85 else "some",
            recased=not name and random.random() < 0.3,
        )
        clean = replace(name or _cropped(clean, random), dense=random.random() < _BARE_AS_DENSE)
        return self.noiser.example(clean, random, style)

    def _name(self, clean: Example, random: Random) -> Example | None:
        """A run of capitalized words alone, in any of the cases that forms and banks use."""
        runs = groupby(clean.tokens[1:], lambda token: token.editable and token.text.istitle())
        names = [name for titled, run in runs if titled and len(name := list(run)) > 1]
        if not names:
            return None
        case = random.choice([str.title, str.upper, str.upper, str.lower])
        return Example.right([self.noiser.token(case(each.text)) for each in max(names, key=len)])


def _cropped(clean: Example, random: Random) -> Example:
    """Long formal sentences must not crowd out the comments, nor a full stop say "clean"."""
    size = len(clean.tokens)
    most = random.randint(2, 7) if random.random() < _SHORT else _LONGEST
    if size > most:
        start = random.choice([0, size - most, random.randrange(size - most)])
        clean = clean.cut(start, start + most)
    if len(clean.tokens) > 1 and clean.tokens[-1].text == "." and random.random() < 0.3:
        return clean.cut(0, len(clean.tokens) - 1)
    return clean
