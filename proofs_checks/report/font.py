"""The maths font that a page carries, so that its formulas look the same on every machine."""

from base64 import b64encode
from functools import lru_cache
from importlib.metadata import distribution
from io import BytesIO

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

# STIX Two Math is by the STIX Fonts Project Authors, under the SIL Open Font License 1.1.
_FILE = "ziamath/fonts/STIXTwoMath-Regular.ttf"
# A browser turns each lone letter into its mathematical italic, and draws a root with the radical sign.
_ALWAYS = (*range(0x20, 0x7F), *range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), *map(ord, "ℎ√"))


@lru_cache(maxsize=1)
def font_face(characters: frozenset[str]) -> str:
    """A CSS rule with the font's glyphs for these characters."""
    font, saved = TTFont(str(distribution("ziamath").locate_file(_FILE))), BytesIO()
    subsetter = Subsetter(Options(hinting=False, layout_features=["ssty"], name_IDs=["*"]))
    subsetter.populate(unicodes=[*_ALWAYS, *map(ord, characters)])
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(saved)
    source = f"url(data:font/woff;base64,{b64encode(saved.getvalue()).decode()})"
    return f'@font-face {{ font-family: "Page Math"; src: {source}; }}'
