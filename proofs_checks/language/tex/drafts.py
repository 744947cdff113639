"""A context file from what was read in a paper, with the rest in comments."""

from collections.abc import Sequence

from proofs_checks.language.document import Fault, Force
from proofs_checks.language.tex.setting import Said

_HEAD = "# What was read in {}. Correct it, and put into sentences what the comments say."
_SUPPLIED = "# The paper does not say these in so many words."
_TAIL = ["# When nothing is missing, remove the # from the next line.", "# Nothing else is assumed"]


def draft(name: str, facts: Sequence[Said], supplied: Sequence[Said], skipped: Sequence[Fault]) -> str:
    """A sentence that does not surely hold for the whole paper is a comment too."""
    unsaid = dict.fromkeys(map(_line, supplied))
    lines = [(each.span, f"# {each.span.line} {each.message}: {each.text}") for each in skipped]
    lines += [(each.span, _line(each)) for each in facts if not each.fault]
    files = list(dict.fromkeys(span.file for span, _ in lines))
    lines.sort(key=lambda line: (files.index(line[0].file), line[0].line))
    whole = [_HEAD.format(name), *(text for _, text in lines), *[_SUPPLIED] * bool(unsaid), *unsaid, *_TAIL]
    return "".join("".join(filter(str.isprintable, " ".join(line.split()))) + "\n" for line in whole)


def _line(said: Said) -> str:
    is_unsure = said.force < Force.SURE or said.is_stale or bool(said.until and said.is_hypothesis)
    return "# " * is_unsure + said.text
