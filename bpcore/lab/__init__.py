"""The Russian lab: its network and data, a solver, and a comparison of weights."""

from bpcore.lab.comparison import compare
from bpcore.lab.data import choose, examine
from bpcore.lab.handout import TARGET, course_csv, course_data, samples
from bpcore.lab.solving import jacobian, solve
from bpcore.lab.symmetry import align, forms, gap
from bpcore.lab.variants import variant, write_variant

__all__ = [
    "TARGET",
    "align",
    "choose",
    "compare",
    "course_csv",
    "course_data",
    "examine",
    "forms",
    "gap",
    "jacobian",
    "samples",
    "solve",
    "variant",
    "write_variant",
]
