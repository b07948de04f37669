"""The live pictures of the lessons."""

from bpcore.explorers.chain_rule import descent, gradient_flow, nudge
from bpcore.explorers.forward_pass import network, neuron
from bpcore.explorers.lab import lab_training, twelve_forms
from bpcore.explorers.playground import playground
from bpcore.explorers.stepper import stepper, task_stepper

__all__ = [
    "descent",
    "gradient_flow",
    "lab_training",
    "network",
    "neuron",
    "nudge",
    "playground",
    "stepper",
    "task_stepper",
    "twelve_forms",
]
