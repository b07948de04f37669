"""Helpers for the backpropagation course. Importing this loads numpy and nothing heavier."""

from bpcore import lab
from bpcore.checking.check import assert_correct, check, ready
from bpcore.checking.hand_in import hand_in
from bpcore.checking.solution import solution
from bpcore.csv_files import load_csv
from bpcore.language import set_language
from bpcore.maths.activations import sigmoid
from bpcore.maths.gradient_check import gradient_check, numerical_gradients
from bpcore.maths.gradient_task import backprop_gradients
from bpcore.maths.network import Network
from bpcore.maths.training import train, train_many
from bpcore.printing import show

__all__ = [
    "Network",
    "assert_correct",
    "backprop_gradients",
    "check",
    "gradient_check",
    "hand_in",
    "lab",
    "load_csv",
    "numerical_gradients",
    "ready",
    "set_language",
    "show",
    "sigmoid",
    "solution",
    "train",
    "train_many",
]
