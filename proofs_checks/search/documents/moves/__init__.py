"""The moves that change the goal: logic, induction, cases, and showing that a mean exists."""
