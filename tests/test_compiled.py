"""A damaged cache of machine code costs one compilation, and is then whole again."""

import importlib.util
import sys

import pytest

SOURCE = """
from cs_literate.utils.compiled import kernel

@kernel
def double(a):
    return 2 * a
"""
DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "still a valid pickle": lambda data: data.replace(b"double", b"dooble"),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_heals(tmp_path, monkeypatch, suffix, damage):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    (tmp_path / "doubling.py").write_text(SOURCE)

    def compilations():
        spec = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "doubling", module)
        spec.loader.exec_module(module)
        assert module.double(3) == 6 and module.double(0.25) == 0.5
        return sum(module.double.stats.cache_misses.values())

    assert compilations() == 2
    for path in tmp_path.rglob(f"*.{suffix}"):
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert compilations() == 2
    assert compilations() == 0
