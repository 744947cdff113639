"""A bracket as JSON: what it claims, and the certificates that show it. docs/tightness.md has the format."""

import json
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from operator import index
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hsgd_theory.errors import InputError
from hsgd_theory.exact import exact, exact_text
from hsgd_theory.worst_case.ends import Ends, Instance, Question
from hsgd_theory.worst_case.lower.bounce import Bounce
from hsgd_theory.worst_case.lower.laws import Law
from hsgd_theory.worst_case.lower.line import Line
from hsgd_theory.worst_case.lower.staircase import Staircase
from hsgd_theory.worst_case.lower.triangle import Triangle, Vector
from hsgd_theory.worst_case.setting import require
from hsgd_theory.worst_case.upper.radial import Radial

_VERSION = 1
_MAX_BYTES = 50 * 10**6


def number_text(number: Decimal) -> str:
    if number.is_infinite():
        return "inf"
    return format(number, "f" if -6 < number.adjusted() < 9 else "e")


def claims(ends: Ends) -> dict[str, Any]:
    return {
        "name": "convex",
        "method": ends.question.method,
        "parameters": {name: exact_text(value) for name, value in ends.question.values.items()},
        "lower": number_text(ends.lower),
        "upper": number_text(ends.upper),
        "ratio": number_text(ends.ratio),
        "bounds": {name: number_text(value) for name, value in ends.question.bounds().items()},
    }


def saved(ends: Ends) -> str:
    radial = ends.radial and {
        "radii": ends.radial.radii.tolist(),
        "multipliers": ends.radial.multipliers.tolist(),
    }
    document = {"version": _VERSION, **claims(ends), "instance": _fields(ends.instance), "radial": radial}
    # A line for each field, so that the claims can be read above the long certificates.
    lines = (f"  {json.dumps(name)}: {json.dumps(value, default=str)}" for name, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _fields(instance: Instance) -> dict[str, Any]:
    fields = {"kind": type(instance).__name__.lower(), **vars(instance)}
    if isinstance(instance, Line):
        fields["laws"] = [{point: vars(law) for point, law in laws.items()} for laws in instance.laws]
        fields["swerves"] = sorted(instance.swerves)
    if isinstance(instance, Triangle):
        fields["line"], fields["laws"] = _fields(instance.line), [vars(law) for law in instance.laws]
    return fields


def checked(path: str | PathLike[str], progress: Callable[[float], None] = lambda share: None) -> Ends:
    """What a file's certificates show. Raises `Rejected` if that is less than the file claims."""
    question, claimed, instance, radial = _read(Path(path))
    ends = Ends.of(question, instance)
    if radial:
        ends = ends.with_radial(radial, lambda: progress(1 / question.setting.T))
    require(
        claimed.pop("lower") <= Fraction(ends.lower),
        f"the instance shows a lower end of only {number_text(ends.lower)}",
    )
    shown = {"upper": ends.upper, "ratio": ends.ratio, **question.bounds()}
    for name, value in claimed.items():
        require(name in shown, f"nothing shows the bound {name!r}")
        require(
            value >= shown[name], f"{name} is given as less than {number_text(shown[name])}, which is shown"
        )
    return ends


def _read(path: Path) -> tuple[Question, dict[str, Fraction | float], Instance, Radial | None]:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > _MAX_BYTES:
        raise InputError(f"{path} is over {_MAX_BYTES // 10**6} MB, the limit for a saved bracket")
    try:
        document = json.loads(content)
        if document["version"] != _VERSION:
            raise ValueError(f"its version is {document['version']!r}, and this program reads {_VERSION}")
        question = Question.read(document["name"], document["method"], document["parameters"])
        given = {**document["bounds"], **{name: document[name] for name in ("lower", "upper", "ratio")}}
        claimed = {name: np.inf if text == "inf" else exact(name, text) for name, text in given.items()}
        arrays = document["radial"]
        radial = (
            Radial(*(np.array(arrays[name], float) for name in ("radii", "multipliers"))) if arrays else None
        )
        return question, claimed, _instance(document["instance"]), radial
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        reason = f"the field {error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a bracket that `hsgd worst --save` wrote: {reason}") from None


def _instance(fields: Mapping[str, Any]) -> Instance:
    if fields["kind"] == "staircase":
        return Staircase(index(fields["dimension"]), exact("chance", fields["chance"]))
    if fields["kind"] == "bounce":
        return Bounce(exact("height", fields["height"]), index(fields["first"]), index(fields["last"]))
    if fields["kind"] == "line":
        return _line(fields)
    if fields["kind"] != "triangle":
        raise ValueError(f"no instance is of the kind {fields['kind']!r}")
    return Triangle(
        _line(fields["line"]),
        _vector(*fields["start"]),
        exact("height", fields["height"]),
        tuple(_vector(*piece) for piece in fields["pieces"]),
        tuple(_law(law, _leap) for law in fields["laws"]),
    )


def _line(fields: Mapping[str, Any]) -> Line:
    return Line(
        exact("slope", fields["slope"]),
        exact("spacing", fields["spacing"]),
        index(fields["cells"]),
        index(fields["start"]),
        tuple({int(point): _law(law, index) for point, law in laws.items()} for laws in fields["laws"]),
        frozenset(map(index, fields["swerves"])),
    )


def _law(fields: Mapping[str, Any], move: Callable[[Any], Any]) -> Law[Any]:
    return Law(tuple(map(move, fields["moves"])), tuple(map(float, fields["chances"])))


def _leap(pair: Any) -> tuple[int, Fraction] | None:
    return None if pair is None else (index(pair[0]), exact("a drop", pair[1]))


def _vector(x: object, y: object) -> Vector:
    return exact("a coordinate", x), exact("a coordinate", y)
