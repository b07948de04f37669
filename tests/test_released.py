"""What users stored with release 0.1.0 (commit 8f619ca). released/ holds its solved code cells."""

import json
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from bpcore import lab

RELEASED = Path(__file__).parent / "released"
HAND_IN = {
    "03_gradient_task": 'bpcore.hand_in(backprop_gradients, "gradient_task.py")',
    "04_lab": 'bpcore.hand_in(NeuralNetwork, "lab.py", main=training_run)',
}


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.json")), ids=lambda path: path.stem)
def test_a_solved_notebook_still_runs_and_passes(path, tmp_path):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(HAND_IN.get(path.stem, "")))
    NotebookClient(notebook).execute(cwd=tmp_path)
    exercises = [cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", [])]
    assert {cell.outputs[0].data["text/plain"][0] for cell in exercises} == {"✓"}


@pytest.mark.parametrize("line", (RELEASED / "variants.txt").read_text().splitlines())
def test_a_variant_keeps_its_weights(line):
    number, _, weights = line.partition(" ")
    assert [w.tolist() for w in lab.variant(int(number))[0].weights] == json.loads(weights)
