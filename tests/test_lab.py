from itertools import product

import numpy as np
import pytest

from bpcore import Network, lab, load_csv, train
from bpcore.lab import TARGET, solving

X, Y = lab.samples()
CORNERS = np.array(list(product([0, 1], repeat=3)))


@pytest.mark.parametrize("seed", range(5))
def test_solve_reaches_the_required_weights(seed):
    assert lab.gap(lab.align(lab.solve(*lab.samples(seed), seed), TARGET), TARGET) < 1e-6


def test_solve_works_for_another_network_at_another_scale():
    hidden, output = Network.random([3, 3, 2], 204, bias=False, spread=3).weights
    secret, x = Network([hidden / 50, output]), 50 * X
    assert lab.gap(lab.align(lab.solve(x, secret.predict(x)), secret), secret) < 1e-6


def test_solve_says_why_it_cannot_fit(monkeypatch):
    monkeypatch.setattr(solving, "SPREADS", [0.5])
    with pytest.raises(ValueError, match="stalled at a loss of .* noisy"):
        lab.solve(X, np.random.default_rng(0).uniform(size=Y.shape))
    with pytest.raises(ValueError, match="only reaches 0 to 1"):
        lab.solve(X, 10 * Y)


def test_twelve_different_forms_compute_one_function():
    forms = [form.network for form in lab.forms(TARGET)]
    assert len({np.vstack(net.weights).tobytes() for net in forms}) == 12
    for net in forms:
        assert net.predict(X) == pytest.approx(Y, abs=1e-14)
        assert lab.gap(lab.align(net, TARGET), TARGET) == 0


def test_align_does_not_mirror_where_that_would_change_the_function():
    net = lab.forms(TARGET)[-1].network
    net.weights[1][0, 0] += 1e-4
    assert lab.align(net, TARGET).predict(X) == pytest.approx(net.predict(X), abs=1e-14)


@pytest.mark.parametrize(("form", "case"), [(0, "same"), (3, "reordered"), (6, "mirrored")])
def test_compare_names_the_symmetry_of_a_nearly_trained_network(form, case):
    comparison = lab.compare(Network([w + 1e-4 for w in lab.forms(TARGET)[form].network.weights]))
    assert comparison.case == case and lab.gap(comparison.aligned, TARGET) < 2e-4


def test_compare_tells_unfinished_from_undetermined():
    unfinished = train(Network.random([3, 3, 2], bias=False), X, Y, 15, 0.9, loss_below=1e-6)
    assert lab.compare(unfinished.network, X, Y).case == "not_converged"
    x = X * [1, 1, 0]
    other = Network([TARGET.weights[0] + [0, 0, 1], TARGET.weights[1]])
    assert lab.compare(other, x, TARGET.predict(x)).case == "other_weights"


def test_the_truth_table_is_blind_in_one_direction():
    assert [np.linalg.matrix_rank(lab.jacobian(x)) for x in (CORNERS, X)] == [14, 15]


def test_a_variant_is_solved_from_its_file_alone(tmp_path):
    data, key = lab.write_variant(3, tmp_path)
    rows = [eval(line.partition("=")[2]) for line in key.read_text(encoding="utf-8").splitlines()]
    required = Network([rows[:3], rows[3:]])
    assert lab.gap(lab.align(lab.solve(*load_csv(data), seed=5), required), required) < 1e-6
    assert lab.gap(lab.align(required, TARGET), TARGET) > 1
    key.write_text("my notes")
    with pytest.raises(FileExistsError):
        lab.write_variant(3, tmp_path)
    assert key.read_text() == "my notes"
