import pytest

from bytenorm import normalize_file


@pytest.fixture
def convert(tmp_path, normalizer):
    def run(name, content, system=normalizer, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        normalize_file(tmp_path / name, tmp_path / f"out-{name}", system, **options)
        return (tmp_path / f"out-{name}").read_bytes().decode(errors="surrogateescape")

    return run
