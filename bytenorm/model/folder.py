"""A model folder: what is in it, and whether it is whole."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bytenorm.errors import BytenormError
from bytenorm.model.contract import Contract
from bytenorm.model.upgrades import upgraded
from bytenorm.text.profile import Profile

FORMAT = 2
SHIPPED = Path(__file__).parents[1] / "models" / "vi"

CONFIG, CARD = "config.json", "README.md"
WEIGHTS, RERANKER_WEIGHTS = "network.safetensors", "reranker.safetensors"
RERANKER, DICTIONARY, RATES = "reranker.onnx", "dictionary.tsv", "noise.json"
NGRAMS, PHRASES, PATTERNS, SENSES = "ngrams.npz", "phrases.npz", "patterns.tsv", "senses.tsv"
_NOT_RUN = (CONFIG, CARD, WEIGHTS, RERANKER_WEIGHTS)


@dataclass(frozen=True)
class Config:
    name: str
    backbone: str
    profile: Profile
    contract: Contract
    checksums: dict[str, int] = field(hash=False)
    """CRC-32 of each file that normalizing reads."""

    @property
    def fingerprint(self) -> str:
        """It differs between any two models that may give different results."""
        return f"{zlib.crc32(json.dumps(asdict(self), sort_keys=True).encode()):08x}"


def stores(contract: Contract) -> list[str]:
    """The files of a model's lexicon."""
    always = [DICTIONARY, RATES, NGRAMS, PHRASES, PATTERNS]
    return [*always, SENSES] if "senses" in contract.sources else always


def write_config(
    folder: Path, name: str, backbone: str, profile: Profile, contract: Contract
) -> None:
    files = sorted(path for path in folder.iterdir() if path.name not in _NOT_RUN)
    checksums = {path.name: _checksum(path) for path in files}
    config = Config(name, backbone, profile, contract, checksums)
    text = json.dumps({"format": FORMAT, **asdict(config)}, indent=1)
    (folder / CONFIG).write_text(text + "\n", "ascii")


def read_config(folder: Path) -> Config:
    """The folder's config, once every file that it lists is found whole."""
    if not (folder / CONFIG).is_file():
        raise BytenormError(
            f"{folder} is not a model folder: it has no {CONFIG}; "
            "give one that bytenorm wrote, or none for the shipped model"
        )
    name = CONFIG
    try:
        fields = json.loads((folder / CONFIG).read_bytes())
        version = fields.pop("format")
        if version <= FORMAT:
            fields = upgraded(fields, version)
            profile = fields["profile"] | {"protected": tuple(fields["profile"]["protected"])}
            contract = Contract.from_dict(fields["contract"])
            config = Config(
                fields["name"],
                fields["backbone"],
                Profile(**profile),
                contract,
                fields["checksums"],
            )
            for name, checksum in config.checksums.items():
                if _checksum(folder / name) != checksum:
                    raise ValueError(name)
            return config
    except BytenormError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise damaged(folder / name) from None
    raise BytenormError(
        f"{folder} is in model format {version}, and this bytenorm reads up to {FORMAT}; "
        "upgrade bytenorm"
    )


def weights_of(model: str) -> Path:
    """The network's weights in a model folder, or in the "shipped" one."""
    path = (SHIPPED if model == "shipped" else Path(model).expanduser()) / WEIGHTS
    if not path.is_file():
        raise damaged(path)
    return path


def damaged(path: Path) -> BytenormError:
    return BytenormError(f"{path} is missing or damaged; copy or export the model folder again")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
