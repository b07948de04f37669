"""Helpers for the backpropagation course. Importing this loads no drawing library."""

from bpcore import lab
from bpcore.checking.check import assert_correct, check, ready
from bpcore.checking.lesson_cells import solution
from bpcore.diagnosis.diagnose import diagnose
from bpcore.gradient_task import backprop_gradients
from bpcore.handing_in.hand_in import hand_in
from bpcore.language import set_language
from bpcore.network import Network, sigmoid
from bpcore.nudging import gradient_check, numerical_gradients
from bpcore.printing import show
from bpcore.tables.digits import load_digits
from bpcore.tables.loading import load_csv
from bpcore.training import train, train_many

__all__ = [
    "Network",
    "assert_correct",
    "backprop_gradients",
    "check",
    "diagnose",
    "gradient_check",
    "hand_in",
    "lab",
    "load_csv",
    "load_digits",
    "numerical_gradients",
    "ready",
    "set_language",
    "show",
    "sigmoid",
    "solution",
    "train",
    "train_many",
]
