"""The library as a reader sees it."""

from dataclasses import dataclass
from typing import Any

from proofs_checks.language.document import Sentence
from proofs_checks.language.terms import TRUE, Term, all_of
from proofs_checks.lemmas.library import library


@dataclass(frozen=True)
class Lemma:
    """The statement holds for any terms that meet the assumptions, whatever their names."""

    name: str
    assumptions: tuple[str, ...]
    statement: str

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "assumptions": list(self.assumptions), "statement": self.statement}

    def __repr__(self) -> str:
        lines = (self.name, *(f"if   {each}" for each in self.assumptions), f"then {self.statement}")
        return "\n  ".join(lines)


def lemmas(word: str = "") -> tuple[Lemma, ...]:
    """Those that have the word in their name or their text, in any letter case."""
    listed = (_listed(name, sentence) for name, sentence in library().lemmas.items())
    return tuple(lemma for lemma in listed if _folded(word) in _folded(repr(lemma)))


def _folded(text: str) -> str:
    return "".join(c for c in text.casefold().replace("ö", "oe") if c not in " -_")


def _words(sentence: Sentence) -> str:
    return sentence.text.removeprefix("Assume ").removesuffix(".")


def _listed(name: str, sentence: Sentence) -> Lemma:
    def shown(formula: Term) -> str:
        return sentence.notation.show(formula)

    assumed = [_words(each) if each.topic else shown(each.statement) for each in sentence.assumptions]
    if (conditions := all_of(*sentence.conditions)) is not TRUE:
        assumed.append(shown(conditions))
    return Lemma(name, tuple(dict.fromkeys(assumed)), shown(sentence.formula))
