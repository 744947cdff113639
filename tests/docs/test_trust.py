import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("folder", ["language", "kernel", "verify"])
def test_the_page_gives_the_size_of_the_trusted_code(folder):
    page = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")
    stated = int(re.search(rf"\| `{folder}/` \| ([\d,]+) \|", page)[1].replace(",", ""))
    lines = sum(
        len(path.read_bytes().splitlines()) for path in (ROOT / "proofs_checks" / folder).rglob("*.py")
    )
    assert stated == pytest.approx(lines, rel=0.1)
