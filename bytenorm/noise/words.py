"""Each way of mistyping one lower-case word."""

from collections.abc import Mapping
from random import Random

from bytenorm.noise.characters import Table
from bytenorm.text.keyboard import LOOK_ALIKE_DIGITS, NEIGHBOURS, keystrokes, late_keys
from bytenorm.text.syllables import VOWELS, Syllable, parse, strip_diacritics, strip_tones


def swap_choices(word: str, parts: Mapping[str, Table]) -> dict[str, float]:
    """The spellings one swap of onset, rhyme or tone away, with their rates."""
    syllable = parse(word)
    if not syllable:
        return {}
    return {
        _with_part(syllable, part, typed).spell(): rate
        for part, table in parts.items()
        for typed, rate in table.get(getattr(syllable, part), {}).items()
    }


def _with_part(syllable: Syllable, part: str, value: str) -> Syllable:
    if part != "rhyme":
        return syllable._replace(**{part: value})
    coda = value.lstrip(VOWELS)
    return syllable._replace(vowel=value.removesuffix(coda), coda=coda)


def stretch(word: str, random: Random) -> str:
    """quá -> quáaaa"""
    at = len(word) - 1 if random.random() < 0.85 else random.randrange(len(word))
    extra = strip_tones(word[at]) * random.choice((1, 1, 1, 2, 2, 3, 4, 6))
    return word[: at + 1] + extra + word[at + 1 :]


def keyboard(word: str, random: Random) -> str:
    """A slip of the finger, or a digit for the letter that it looks like."""
    at = random.randrange(len(word))
    key = strip_diacritics(word[at])
    near = random.choice(NEIGHBOURS.get(key, key))
    slip = random.random()
    if slip < 0.25 and len(word) > 2:
        return word[:at] + near + word[at + 1 :]
    if slip < 0.42:
        return word[: at + 1] + near + word[at + 1 :]
    if slip < 0.63 and len(word) > 3:
        return word[:at] + word[at + 1 :]
    if slip < 0.75 and len(word) > at + 1:
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return disguise(word, random)


def disguise(word: str, random: Random) -> str:
    """A digit for the vowel that it looks like: chết -> ch3t, ko -> k0"""
    bare = strip_diacritics(word)
    if not (vowels := [at for at, letter in enumerate(bare) if at and letter in LOOK_ALIKE_DIGITS]):
        return word
    at = random.choice(vowels)
    return word[:at] + LOOK_ALIKE_DIGITS[bare[at]] + word[at + 1 :]


def scream(random: Random) -> str:
    """It stands for no word: aaaaa, ơơơơ, hhhh"""
    letter = random.choice("aaaaaeiouơưhmz")
    return letter * random.choice((3, 4, 4, 5, 6, 8, 12))


def typing(word: str, random: Random) -> str:
    """What is left when the input method is off or misses a key: tìm -> timf, tim2, tìmtìm"""
    method, habit = "telex" if random.random() < 0.7 else "vni", random.random()
    if habit < 0.12:
        return 2 * word
    if habit < 0.35:
        letters, keys = late_keys(word, method)
        return letters + "".join(keys if random.random() < 0.7 else random.sample(keys, len(keys)))
    letters, tone = keystrokes(word, method, letters=habit < 0.55)
    if tone and random.random() < 0.15:  # the key beside the tone's
        tone = random.choice(NEIGHBOURS.get(tone, tone))
    return letters + tone


def initial(word: str, random: Random) -> str:
    """The first word of "hnay" or "chtrinh"."""
    syllable = parse(word)
    if syllable and syllable.onset and random.random() < 0.35:
        return syllable.onset
    return strip_diacritics(word[0]) if random.random() < 0.5 else word[0]
