"""The Russian lab: its network and data, a solver, and a comparison of weights."""

from bpcore.lab.comparison import compare, jacobian
from bpcore.lab.handout import TARGET, course_csv, samples
from bpcore.lab.solving import solve
from bpcore.lab.symmetry import align, forms, gap
from bpcore.lab.variants import variant, write_variant

__all__ = [
    "TARGET",
    "align",
    "compare",
    "course_csv",
    "forms",
    "gap",
    "jacobian",
    "samples",
    "solve",
    "variant",
    "write_variant",
]
