"""The mathematics of SGD under heavy-tailed noise, in SymPy."""

from hsgd_theory.asymptotics.rates import Rates, rates
from hsgd_theory.asymptotics.table import Table, table
from hsgd_theory.bounding import Bound, bound
from hsgd_theory.bounds import FORMULAS
from hsgd_theory.bounds import find as statement
from hsgd_theory.data.tail_report import Tails, tails
from hsgd_theory.errors import InputError
from hsgd_theory.formula import Formula
from hsgd_theory.plans.planner import Plan, plan
from hsgd_theory.plans.tuning import Tuning, best_p
from hsgd_theory.worst_case.api import check_worst, worst

__all__ = [
    "FORMULAS",
    "Bound",
    "Formula",
    "InputError",
    "Plan",
    "Rates",
    "Table",
    "Tails",
    "Tuning",
    "best_p",
    "bound",
    "check_worst",
    "plan",
    "rates",
    "statement",
    "table",
    "tails",
    "worst",
]
