import platform
from copy import deepcopy

import commands
import numpy as np
import pytest

from bpcore import Network, core, lab, train, train_many, training

X, Y = lab.samples()
NET = Network.random([3, 4, 2])


def flat(layers):
    return np.concatenate(layers.weights + (layers.biases or []), axis=None)


def test_momentum_follows_its_formula():
    once, twice = (train(NET, X, Y, 2, 0.9, max_epochs=epochs).network for epochs in (1, 2))
    first_change = -2 * flat(NET.gradients(X, Y))
    assert flat(once) == pytest.approx(flat(NET) + first_change)
    second_change = 0.9 * first_change - 2 * flat(once.gradients(X, Y))
    assert flat(twice) == pytest.approx(flat(once) + second_change)


@pytest.mark.parametrize("size", [1, 5])
def test_batches_step_through_a_shuffled_epoch(size):
    order, net = np.random.default_rng(3).permutation(64), NET
    for batch in np.split(order, range(size, 64, size)):
        net = train(net, X[batch], Y[batch], 1, max_epochs=1).network
    run = train(NET, X, Y, 1, batch_size=size, max_epochs=1, seed=3)
    assert flat(run.network) == pytest.approx(flat(net))
    assert run.losses == pytest.approx([NET.loss(X, Y), net.loss(X, Y)])


def test_no_argument_is_changed():
    net, x, y = deepcopy((NET, X, Y))
    train(net, x, y, 1, 0.5, batch_size=7, max_epochs=3)
    assert (flat(net) == flat(NET)).all() and (x == X).all() and (y == Y).all()


@pytest.mark.parametrize("batch_size", [None, 16])
@pytest.mark.parametrize(
    ("rule", "name", "measure"),
    [
        ("loss_below", "loss", lambda run: run.losses[-1]),
        ("change_below", "loss_change", lambda run: abs(run.losses[-1] - run.losses[-2])),
        (
            "gradient_below",
            "gradient_norm",
            lambda r: np.linalg.norm(flat(r.network.gradients(X, Y))),
        ),
    ],
)
def test_a_stop_rule_fires_at_its_first_chance(rule, name, measure, batch_size):
    run = train(NET, X, Y, 2, 0.5, batch_size, 5000, **{rule: 2e-3})
    earlier = train(NET, X, Y, 2, 0.5, batch_size, run.epochs - 1)
    assert (run.stopped_by, earlier.stopped_by) == (name, "max_epochs")
    assert measure(run) < 2e-3 <= measure(earlier)


def test_divergence_stops_and_says_so():
    with pytest.warns(UserWarning, match="diverged"):
        run = train(Network.random([3, 3, 2], activation="linear"), X, Y, 100)
    assert run.stopped_by == "diverged"
    assert run.losses[-1] == pytest.approx(run.network.loss(X, Y))


def test_an_interrupt_keeps_the_last_whole_epoch(monkeypatch, capsys):
    expected, calls, real = train(NET, X, Y, max_epochs=9), iter(range(10)), core.backpropagate

    def backward(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(core, "backpropagate", backward)
    monkeypatch.setattr(training, "QUIET_SECONDS", 0)
    with pytest.warns(UserWarning, match="interrupted"):
        run = train(NET, X, Y, max_epochs=10**9)
    assert (run.stopped_by, run.epochs) == ("interrupted", 9)
    assert (flat(run.network) == flat(expected.network)).all()
    assert "/1000000000" in capsys.readouterr().err
    with pytest.raises(KeyboardInterrupt):
        run.completed()


@pytest.mark.filterwarnings("ignore:Training diverged")
def test_many_at_once_equal_one_at_a_time():
    net, settings = Network.random([3, 3, 2], activation="linear"), [(0.1, 0), (0.3, 0.5), (99, 0)]
    for setting, run in zip(settings, train_many(net, X, Y, settings, 30), strict=True):
        alone = train(net, X, Y, *setting, max_epochs=30)
        assert run.stopped_by == alone.stopped_by and run.losses == pytest.approx(alone.losses)
        assert flat(run.network) == pytest.approx(flat(alone.network))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("learning_rate", value) for value in (0, -1, np.nan, "1")],
        ("momentum", 1),
        ("batch_size", 0),
        ("max_epochs", 1.5),
        ("loss_below", 0),
    ],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(ValueError, match=f"{name}: got .*, expected"):
        train(NET, X, Y, **{name: value})


def test_targets_out_of_reach_are_refused_with_both_ranges():
    with pytest.raises(ValueError, match="from -2 to 7.* 0 to 1. Scale"):
        train(NET, X[:1], [[-2, 7]])


COUNT_PAGE_FAULTS = """
import resource, numpy as np, bpcore
work = bpcore.Network.random([64, 32, 10]), np.ones((1800, 64)), np.ones((1800, 10))
bpcore.train(*work, max_epochs=5)
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
bpcore.train(*work, max_epochs=50)
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="is about the C library of Linux")
def test_an_epoch_reuses_the_memory_of_the_one_before():
    """Otherwise each epoch fetches some 500 pages from the system."""
    assert int(commands.run("python", "-c", COUNT_PAGE_FAULTS, check=True).stdout) < 50 * 50
