# %% slide [markdown]
r"""
# 04 · The lab

Somebody has a network with 15 secret weights. You may see what goes in and what comes out. Can your own code find the weights? This lesson solves a Russian university lab on backpropagation, from its starting code to the file that you hand in.

In about **100 minutes** you will

- turn a one-layer network made of loops into a numpy network of any depth,
- derive the backward pass in matrices, and check it by nudging,
- train with the generalized delta rule, in a class that knows when to stop,
- reach the required weights, on our data or on your own.

Part 6 is a good place for a break. Hints fold out below the exercises, and `bpcore.solution(name)` shows a solution.
"""

# %% skip
import inspect

import numpy as np

import bpcore
from bpcore import explorers, lab, show

bpcore.set_language("en")


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# %% slide [markdown]
r"""
## 1. The task

The lab's handout asks for a fully connected network with 3 inputs, 2 outputs and two layers of sigmoid neurons. After training, it must have five given weight vectors.

Each vector has 3 numbers and belongs to one neuron. The handout names it by layer and neuron, so its `w12` is the whole row of the first layer's second neuron. There are three hidden neurons and two output neurons, and no number is left over: this is a **3-3-2 network without biases**.
"""

# %%
show("w11, w12, w13:", lab.TARGET.weights[0], digits=0)
show("w21, w22:     ", lab.TARGET.weights[1], digits=0)

# %% slide [markdown]
r"""
The handout's text gives no data, so we let the required network make some: 64 random inputs between −1 and 1, with its outputs as the targets. We build everything on these samples. If you were given a file or a variant of your own, you will plug it in at part 11.

One letter changes its job here. As is usual for data, **$x$ are the inputs and $y$ are the targets**. What a neuron answers is its activation $a$, at the output too.
"""

# %%
our_x, our_y = lab.samples()

print("x:", our_x.shape, " y:", our_y.shape)
show(our_x[0], "→", our_y[0])

# %% slide [markdown]
r"""
## 2. From loops to numpy

The lab starts from the previous lab's code: one layer without a sigmoid, written with lists. After each sample it moves every weight by *rate × (target − output) × input*. That is the **delta rule** of Widrow and Hoff. One pass through all samples is an **epoch**.
"""


# %%
class OneLayerNetwork:
    def __init__(self, inputs, outputs):
        self.weights = [[0.0] * inputs for neuron in range(outputs)]

    def predict(self, sample):
        return [sum(w * value for w, value in zip(row, sample)) for row in self.weights]

    def fit(self, x, y, learning_rate, epochs):
        for _epoch in range(epochs):
            for sample, targets in zip(x, y):
                outputs = self.predict(sample)
                for j, row in enumerate(self.weights):
                    for i in range(len(row)):
                        row[i] += learning_rate * (targets[j] - outputs[j]) * sample[i]


# %% slide [markdown]
r"""
Is one such layer enough for our data? Let us be fair to it. It has no bias, so it must answer 0 to an input of zeros, which the sigmoids behind our targets never do. So we also try it with a fourth input that is always 1, whose weights act as biases.
"""


# %%
def one_layer_miss(x, y):
    network = OneLayerNetwork(x.shape[1], 2)
    network.fit(x, y, learning_rate=0.01, epochs=50)
    return np.mean([np.abs(network.predict(sample) - t) for sample, t in zip(x, y)])


with_ones = np.column_stack([our_x, np.ones(64)])
show(_("average miss without a bias:"), one_layer_miss(our_x, our_y), digits=2)
show(_("average miss with a bias:   "), one_layer_miss(with_ones, our_y), digits=2)

# %% [markdown]
r"""
The bias cures most of it. But one linear layer can only draw a flat plane through data that is curved, and we want no miss at all. So we need sigmoids and a hidden layer. First, though, let us get rid of the loops.
"""

# %% slide [markdown]
r"""
**Exercise 1.** Do what `predict` does, for a whole batch in one line. `weights` is an array with one row per neuron, and `x` has one row per sample. Return one row per sample.

??? Hint
`A @ B` takes the dot product of each row of `A` with each column of `B`, and `.T` turns rows into columns. You want (samples, inputs) times (inputs, neurons).
"""


# %%
def linear_layer(weights, x):
    ### BEGIN SOLUTION
    return x @ weights.T
    ### END SOLUTION


bpcore.check(linear_layer)

# %% slide [markdown]
r"""
## 3. Add layers

How do we get from one layer to many? Each layer simply reads what the one before it wrote. So a network is a list of weight matrices $W_0, W_1, \dots$, counted from 0 as in Python.

Call the batch that enters layer $k$ its **signals** $A_k$. The first, $A_0$, is `x` itself. Layer $k$ takes its weighted sums, applies the sigmoid, and the result is $A_{k+1}$.

It is tempting to keep only the newest signals. But a weight's gradient needs the signal that entered it, so we keep them all.

**Exercise 2.** Return the list of all signals: `x` first, and the network's output last.

??? Hint
Start with the list `[x]`. Each layer reads the list's last entry and appends a new one.
"""


# %%
def forward(weights, x):
    ### BEGIN SOLUTION
    signals = [x]
    for matrix in weights:
        signals.append(sigmoid(linear_layer(matrix, signals[-1])))
    return signals
    ### END SOLUTION


bpcore.check(forward)

# %% slide [markdown]
r"""
## 4. Send the error back

The delta rule needs each neuron's miss. But a hidden neuron has no target. What should take the place of its miss?

Its **delta**, $\delta = \partial L / \partial z$: how the loss changes with its weighted sum $z$. Lesson 02 found it. For an output neuron it is the error $a - y$ times the sigmoid's slope. A hidden neuron collects the deltas of the neurons above it, each through the connecting weight, and multiplies the sum by its own slope.

**Exercise 3.** Both need the slope, and the handout asks for a function of its own for that. Return the derivative of the sigmoid, given its output `a`.

??? Hint
You found it in part 2 of lesson 02: a product of `a` and its distance to 1.
"""


# %%
def sigmoid_slope(a):
    ### BEGIN SOLUTION
    return a * (1 - a)
    ### END SOLUTION


bpcore.check(sigmoid_slope)

# %% slide [markdown]
r"""
Now the collecting. Take just two samples, and say that their output deltas are the rows of `D`. `W` is the required network's output layer, with one row per output neuron.

What does the second hidden neuron collect in the first sample? Its outgoing weights are 4 and 2, which is the second *column* of `W`. So it collects $0.1 \cdot 4 + (-0.2) \cdot 2 = 0$: the two outputs pull in opposite directions, and cancel.
"""

# %%
example_D = np.array([[0.1, -0.2], [0.3, 0.1]])
example_W = lab.TARGET.weights[1]

show("D =", example_D, "  W =", example_W, digits=1)

# %% slide [markdown]
r"""
A row of `D` with a column of `W`: that is just what a matrix product does. Step through the six entries of `D @ W`, and find each row, column and pair of edges. **Predict:** why is there no transpose this time?
"""

# %%
explorers.matrix_product(example_D, weights=example_W)

# %% [markdown]
r"""
??? Why
Forward, a neuron needs the weights that come *into* it, a row of `W`, so we had to turn rows into columns. Backward, it needs the weights that go *out* of it, and those are a column already.
"""

# %% slide [markdown]
r"""
Let $D_k$ hold the deltas of layer $k$, with one row per sample. We have just seen that $D_k W_k$ is what the layer below collects. Only its own slopes are missing.

**Exercise 4.** Return the list $D_0, D_1, \dots$, with one array for each layer. `signals` is what `forward` returns. Do not average over the samples yet.

??? Hint 1
Begin with a list that holds only the output layer's deltas. The network's output is `signals[-1]`. Each neuron has its own slope, so that product is `*` and not `@`.
??? Hint 2
Let `k` run from the last layer down to 1, and put each new array at the *front* with `deltas.insert(0, ...)`. Then `deltas[0]` is always the layer above. The layer below layer `k` answered `signals[k]`.
"""


# %%
def layer_deltas(weights, signals, targets):
    ### BEGIN SOLUTION
    output = signals[-1]
    deltas = [(output - targets) * sigmoid_slope(output)]
    for k in range(len(weights) - 1, 0, -1):
        collected = deltas[0] @ weights[k]
        deltas.insert(0, collected * sigmoid_slope(signals[k]))
    return deltas
    ### END SOLUTION


bpcore.check(layer_deltas)

# %% slide [markdown]
r"""
## 5. The gradient of a whole layer

For one sample, a weight's gradient is its neuron's delta times the signal that enters it. What is it for a batch? The loss is the average over the samples, so its gradient is the average of those products.

Take our two samples again, and say that the hidden neurons answered the rows of `A`. Look at the weight from the second hidden neuron to the first output. That output's deltas are the first *column* of `D`, and that neuron's signals are the second *column* of `A`. The products add up to $0.1 \cdot 0.2 + 0.3 \cdot 0.7 = 0.23$.
"""

# %%
example_A = np.array([[0.5, 0.2, 0.9], [0.4, 0.7, 0.1]])

show("D =", example_D, "  A =", example_A, digits=1)

# %% slide [markdown]
r"""
A column with a column is not a matrix product yet. But it becomes one if we turn `D`, so that its columns are rows. Step through `D.T @ A`. Each entry belongs to exactly one edge, so the result has the shape of the weights.
"""

# %%
explorers.matrix_product(example_D, signals=example_A)

# %% slide [markdown]
r"""
**Exercise 5.** Return the gradient of the loss for every layer, as a list shaped like `weights`. Use your `forward` and `layer_deltas`.

??? Hint 1
For layer `k`, the deltas are `deltas[k]`, and the signals that enter it are `signals[k]`.
??? Hint 2
The product *adds* over the samples, and the loss is their *average*. There are `len(x)` of them.
"""


# %%
def weight_gradients(weights, x, y):
    ### BEGIN SOLUTION
    signals = forward(weights, x)
    deltas = layer_deltas(weights, signals, y)
    return [deltas[k].T @ signals[k] / len(x) for k in range(len(weights))]
    ### END SOLUTION


bpcore.check(weight_gradients)

# %% slide [markdown]
r"""
## 6. Check your own network

Outside this course there is no checker. How will you know then that your gradient is right? By nudging, which needs nothing but your forward pass.

**Exercise 6.** Measure the gradient of the single weight `weights[k][j, i]`, by nudging it $10^{-5}$ to both sides. The loss is half the squared error, added over the outputs and averaged over the samples.

??? Hint
`[matrix.copy() for matrix in weights]` gives you weights that you may change. Start from a fresh copy for each side.
"""


# %%
def nudged_gradient(weights, x, y, k, j, i):
    ### BEGIN SOLUTION
    losses = []
    for nudge in [1e-5, -1e-5]:
        nudged = [matrix.copy() for matrix in weights]
        nudged[k][j, i] += nudge
        output = forward(nudged, x)[-1]
        losses.append(0.5 * np.sum((output - y) ** 2) / len(x))
    return (losses[0] - losses[1]) / 2e-5
    ### END SOLUTION


bpcore.check(nudged_gradient)

# %% slide [markdown]
r"""
Now hold your two methods against each other, for all 15 weights of a random network:
"""


# %%
def compare_gradients(weights, x, y):
    for k, gradient in enumerate(weight_gradients(weights, x, y)):
        for j, row in enumerate(gradient):
            measured = [nudged_gradient(weights, x, y, k, j, i) for i in range(len(row))]
            show(row, _("  nudged:"), measured, digits=7)


start = bpcore.Network.random([3, 3, 2], bias=False)
if bpcore.ready(weight_gradients) and bpcore.ready(nudged_gradient):
    compare_gradients(start.weights, our_x, our_y)

# %% slide [markdown]
r"""
**Did you bring your own class from the previous lab,** perhaps with a list of `Neuron` objects? You need not rewrite it to have it checked. `bpcore.diagnose` takes a function that predicts, a function that takes one training step, and an example. It finds the weights by itself, nudges them, and leaves your network as it was. Here it examines the one-layer network of part 2:
"""

# %%
old_network = OneLayerNetwork(3, 2)


def one_step(sample, wanted):
    old_network.fit([sample], [wanted], learning_rate=0.1, epochs=1)


bpcore.diagnose(old_network.predict, one_step, our_x[0], our_y[0])

# %% slide [markdown]
r"""
## 7. The generalized delta rule

Plain gradient descent moves each weight by $-\eta$ times its gradient, where $\eta$ is the learning rate. In a long, flat valley that is slow: all the steps point the same way, and all are tiny. A ball would pick up speed there. Can our weights do that too?

Let each weight remember its previous change, its **velocity**. Each new change keeps a share $\mu$ ("mu") of that velocity, and adds the usual step of gradient descent. The share is called the **momentum**.

**Exercise 7.** Return the new velocity for an array of weights.

??? Hint
There are two terms. With a momentum of 0, only the step of plain gradient descent should be left.
"""


# %%
def next_velocity(velocity, gradient, learning_rate, momentum):
    ### BEGIN SOLUTION
    return momentum * velocity - learning_rate * gradient
    ### END SOLUTION


bpcore.check(next_velocity)

# %% slide [markdown]
r"""
With $\Delta w$ for the velocity, you have written

$$\Delta w_{\mathrm{new}} = \mu \cdot \Delta w - \eta \cdot \frac{\partial L}{\partial w}, \qquad w_{\mathrm{new}} = w + \Delta w_{\mathrm{new}}.$$

The lab asks you to add the **generalized delta rule**, and in Haykin's *Neural Networks* this is that rule. (The [course's public pages](https://github.com/Ol333/hate-arising-labs) assign that book.) Rumelhart, Hinton and Williams use the same name for backpropagation itself, which extends the delta rule to hidden neurons. Your code will do both.
"""

# %% slide [markdown]
r"""
Does momentum help? Here our network trains for 2,000 epochs. Hidden neurons can come out in any order, so the table lines them up with the required ones. A tick marks a weight within 0.01 of its goal.

**Predict:** can you get all 15 ticks by raising $\eta$ alone? Then try $\mu = 0.9$.
"""

# %%
explorers.lab_training()

# %% [markdown]
r"""
??? What you should see
Without momentum, $\eta = 60$ comes close, and the next rate is already too high. With $\mu = 0.9$, rates of 10 and 15 arrive. On a steady slope, the steps grow to $1 / (1 - \mu)$ times their plain length, here ten times. Steps that swing back and forth cancel instead.
"""

# %% slide [markdown]
r"""
**Exercise 8.** Put it all together into one step. `weights` and `velocities` are lists with one array per layer. Return two lists: the new weights and the new velocities.

??? Hint
You have written both parts: `weight_gradients` and `next_velocity`. Get all gradients first. Then, for each layer, find the velocity and move the weights by it.
"""


# %%
def train_step(weights, velocities, x, y, learning_rate, momentum):
    ### BEGIN SOLUTION
    gradients = weight_gradients(weights, x, y)
    new_weights, new_velocities = [], []
    for k in range(len(weights)):
        velocity = next_velocity(velocities[k], gradients[k], learning_rate, momentum)
        new_velocities.append(velocity)
        new_weights.append(weights[k] + velocity)
    return new_weights, new_velocities
    ### END SOLUTION


bpcore.check(train_step)

# %% slide [markdown]
r"""
## 8. Bug hunt

A classmate's training step does everything in a single loop, and it brings the loss close to zero. Their code would spoil the exercises above, so finish those first. If the next cell is folded, click on it to read it.
"""


# %% spoiler
def suspect(weights, velocities, x, y, learning_rate, momentum):
    weights, velocities = list(weights), list(velocities)
    signals = bpcore.Network(weights).signals(x)
    error = signals[-1] - y
    for k in reversed(range(len(weights))):
        delta = error * signals[k + 1] * (1 - signals[k + 1])
        velocities[k] = momentum * velocities[k] - learning_rate * delta.T @ signals[k] / len(x)
        weights[k] = weights[k] + velocities[k]
        error = delta @ weights[k]
    return weights, velocities


def loss_after_suspect(x, y):
    weights, velocities = start.weights, [0, 0]
    for _epoch in range(400):
        weights, velocities = suspect(weights, velocities, x, y, 10, 0.9)
    return bpcore.Network(weights).loss(x, y)


show(_("loss:"), start.loss(our_x, our_y), "→", loss_after_suspect(our_x, our_y), digits=6)

# %% [markdown]
r"""
**Exercise 9.** It does not compute the true gradient. Copy its body here and repair it. Every line is right in itself.

??? Hint
Which weights carried the signal forward, and which ones carry the error back?
"""


# %% slide
def repaired_step(weights, velocities, x, y, learning_rate, momentum):
    ### BEGIN SOLUTION
    weights, velocities = list(weights), list(velocities)
    signals = bpcore.Network(weights).signals(x)
    error = signals[-1] - y
    for k in reversed(range(len(weights))):
        delta = error * signals[k + 1] * (1 - signals[k + 1])
        error = delta @ weights[k]  # through the weights that made the output
        velocities[k] = momentum * velocities[k] - learning_rate * delta.T @ signals[k] / len(x)
        weights[k] = weights[k] + velocities[k]
    return weights, velocities
    ### END SOLUTION


bpcore.check(repaired_step)

# %% slide [markdown]
r"""
## 9. When to stop

The loss never reaches exactly 0, so when are we done? The handout offers three **stop rules**: stop when the gradient is small, when the error is small, or when the error hardly changes. Whichever you choose, also limit the number of epochs, in case the rule never fires.

**Predict:** with the same limit of $10^{-6}$, do the three stop at about the same time?
"""

# %%
for rule in ["gradient_below", "loss_below", "change_below"]:
    run = bpcore.train(start, our_x, our_y, 15, 0.9, max_epochs=5000, **{rule: 1e-6}).completed()
    print(f"{rule:15}", _("epochs, roughly:"), round(run.epochs, -2))

# %% [markdown]
r"""
Not at all: they measure different things. We will take the first. On rounded data the loss cannot get very small, but at the bottom of any valley the gradient does.
"""

# %% slide [markdown]
r"""
For that rule we need the size of the gradient as one number. In the plane, Pythagoras gives the length of an arrow from its two coordinates. The **Euclidean norm** does the same with any number of coordinates, here with all entries of all layers.

**Exercise 10.** Return that norm. `gradients` is a list with one array per layer.

??? Hint
The layers have different shapes, so loop over them. `np.sum(gradient**2)` handles one layer. Take the root once, at the very end.
"""


# %%
def gradient_norm(gradients):
    ### BEGIN SOLUTION
    return np.sqrt(sum(np.sum(gradient**2) for gradient in gradients))
    ### END SOLUTION


bpcore.check(gradient_norm)

# %% slide [markdown]
r"""
## 10. The class

The lab wants a class like the one that we started from. All its parts are ready.

**Exercise 11.** `predict` returns the network's output for a batch. `fit` starts with velocities of zero, and takes at most `max_epochs` training steps on all samples. It stops early if the norm of the gradient is below `tolerance`. For your report, let it count the epochs in `self.epochs`, and put a few words on why it stopped into `self.stop_reason`.

You may instead follow the handout to the letter, with a step after each sample, or use either of the other stop rules. The checker accepts those too.

??? Hint 1
`np.zeros_like(matrix)` makes zeros in the shape of a matrix. Create the velocities once, before the loop.
??? Hint 2
`train_step` returns two things. Store the first in `self.weights`, and pass the second back in on the next round.
"""


# %% slide
class NeuralNetwork:
    def __init__(self, sizes, seed=0):
        rng = np.random.default_rng(seed)  # small random weights, to avoid saturation
        self.weights = [rng.uniform(-0.5, 0.5, shape) for shape in zip(sizes[1:], sizes)]
        self.epochs = 0
        self.stop_reason = ""

    def loss(self, x, y):
        return 0.5 * np.sum((self.predict(x) - y) ** 2) / len(x)

    def predict(self, x):
        ### BEGIN SOLUTION
        return forward(self.weights, x)[-1]
        ### END SOLUTION

    def fit(self, x, y, learning_rate, momentum, max_epochs, tolerance):
        ### BEGIN SOLUTION
        velocities = [np.zeros_like(matrix) for matrix in self.weights]
        for _epoch in range(max_epochs):
            if gradient_norm(weight_gradients(self.weights, x, y)) < tolerance:
                self.stop_reason = _("the gradient became small")
                return
            self.weights, velocities = train_step(
                self.weights, velocities, x, y, learning_rate, momentum
            )
            self.epochs += 1
        self.stop_reason = _("the limit on epochs was reached")
        ### END SOLUTION


bpcore.check(NeuralNetwork)

# %% slide [markdown]
r"""
## 11. The required weights

One obstacle is left. The data cannot say which hidden neuron is "the first", so yours will come out in any order. Some may even be **mirrored**, with all their incoming and outgoing weights negated; lesson 05 shows why that can be the same function. But your teacher expects the handout's order.

**Exercise 12.** For each row of `required`, find the row of `hidden` that is nearest to it, as it is or negated. Return `hidden` and `output` with their neurons in that order, and with those signs.

??? Hint 1
Hidden neuron `j` owns the row `hidden[j]` and the column `output[:, j]`. Whatever you do to one, do to the other.
??? Hint 2
For each required row, try all six pairs of a neuron and a sign, and keep the one with the smallest `np.abs(sign * hidden[j] - row).sum()`.
"""


# %%
def line_up(hidden, output, required):
    ### BEGIN SOLUTION
    rows, columns = [], []
    for row in required:
        choices = []
        for j in range(len(hidden)):
            for sign in [1, -1]:
                choices.append((np.abs(sign * hidden[j] - row).sum(), j, sign))
        _distance, j, sign = min(choices)
        rows.append(sign * hidden[j])
        columns.append(sign * output[:, j])
    return np.array(rows), np.array(columns).T
    ### END SOLUTION


bpcore.check(line_up)

# %% slide [markdown]
r"""
**Choose your data.** Leave `"samples"` for ours. For a numbered variant, write its number, such as `7`. For a file of your own, put it beside this notebook and write its name, such as `"my_data.csv"`. If your task names other weights than the handout, add its five rows as `required=[[...], ...]`. The cell says what that data can reveal, and everything below uses it.
"""

# %%
lab_x = lab_y = finding = None  # if the next line fails, no earlier choice is left over
lab_x, lab_y, required_network = lab.choose("samples")

required_weights = required_network.weights
finding = lab.examine(lab_x, lab_y, required_network)
finding

# %% slide [markdown]
r"""
Here is the report that your program will print. It claims success only after it has compared the weights and the outputs.
"""


# %%
def print_weights(weights):
    for k, matrix in enumerate(weights, start=1):
        for j, row in enumerate(matrix, start=1):
            print(f"  w{k}{j} = [" + ", ".join(f"{w:z6.3f}" for w in row) + "]")


def print_report(network):
    print(_("Epochs:"), network.epochs)
    print(_("Stopped because:"), network.stop_reason)
    print(_("Loss:"), f"{network.loss(lab_x, lab_y):.0e}")
    print(_("Weights as trained:"))
    print_weights(network.weights)
    lined_up = line_up(*network.weights, required_weights[0])
    gap = np.abs(np.vstack(lined_up) - np.vstack(required_weights)).max()
    change = np.abs(forward(lined_up, lab_x)[-1] - network.predict(lab_x)).max()
    if gap < 0.1 and change < 0.001:
        print(_("Lined up as in the task:"))
        print_weights(lined_up)
        print(_("Largest difference from the required weights:"), f"{gap:.4f}")
        print(_("Both sets give the same outputs. An output adds up the hidden neurons, so their"))
        print(_("order does not matter; nor would negating two with opposite outgoing weights."))
    else:
        print(_("In whatever order, these differ from the weights of the task:"))
        print_weights(required_weights)


# %% slide [markdown]
r"""
And here is the training. A few random starts end in a poor valley, which shows in their loss, so it tries up to five. If your `fit` steps after each sample, use `learning_rate=2`, `momentum=0.8` and `max_epochs=1000`: it takes many more steps, so they must be shorter. On rounded data, only the limit on epochs will stop it then.
"""


# %%
def training_run(seed=0):
    networks = []
    for attempt in range(5):
        network = NeuralNetwork([3, 3, 2], seed + attempt)
        network.fit(lab_x, lab_y, learning_rate=15, momentum=0.9, max_epochs=8000, tolerance=1e-12)
        networks.append(network)
        loss = network.loss(lab_x, lab_y)
        print(_("Start"), attempt + 1, _("ended with the loss"), f"{loss:.0e}")
        if loss < 1e-9:
            break
    best = min(networks, key=lambda network: network.loss(lab_x, lab_y))
    print_report(best)
    return best


# %% slide [markdown]
r"""
Now every line of the training is yours. Does it find the secret?
"""

# %% result
trained = None
if finding is None or not finding.is_reachable:
    print(_("First choose data that a sigmoid network can fit, further up."))
elif bpcore.ready(NeuralNetwork) and bpcore.ready(line_up):
    trained = training_run()

# %% slide [markdown]
r"""
For a second opinion, `lab.compare` puts your weights beside the required ones. If they differ, it says why.
"""

# %%
if trained is not None:
    print(lab.compare(trained, lab_x, lab_y, required_network))

# %% [markdown]
r"""
To get your file, run this in a new cell. It writes your class, your functions and this training run as a script that needs only numpy, with the data in CSV files beside it. To replace earlier files, add `overwrite=True`.

```python
bpcore.hand_in(NeuralNetwork, "lab.py", main=training_run)
```
"""

# %% slide [markdown]
r"""
## 12. Reading the handout

If you have no handout, skip to part 13. The lab and the gradient task of lesson 03 use different letters for the same things:

| | This lesson | The gradient task | The lab's handout |
|---|---|---|---|
| weight | $w_{ji}$, from $i$ to $j$ | `hidden_weights[j][i]` | $\omega^k_{ij}$, from $j$ to $i$ in layer $k$ |
| weighted sum | $z$ | not named | $v$ |
| activation | $a$ | $a_j$, $y$ | $y^k_i = f(v^k_i)$ |
| target | $y$ | `target` | $Y$ |
| error | $a - y$ | `y - target` | $e = Y - y$, the opposite sign |
| loss | $\frac{1}{2}\sum (a - y)^2$ | $(y - t)^2$ | mean squared error |
| delta | $\delta = \partial L / \partial z$ | `delta_out`, `delta_j` | its $f'(v)\,\delta$ is our $-\delta$, as is Haykin's local gradient |
| learning rate | $\eta$ | none | $\alpha$ |
| momentum | $\mu$ | none | none; $\alpha$ in Haykin's textbook |
"""

# %% slide [markdown]
r"""
If you compare your code with the handout, six places will disagree. These are the handout's own symbols:

| Where | Printed | Right |
|---|---|---|
| the sum above (1) | runs over $i$ | over $j$, the neurons of the previous layer |
| (3) | $m$ is the number of layers | $m$ is the number of neurons in layer $k + 1$ |
| (3) | has no $f'$ | each $\delta_q^{k+1}$ needs its factor $f'(v_q^{k+1})$, since (4) applies $f'$ only to its own layer |
| (4) | $y_i^{k-1}$ | $y_j^{k-1}$, the signal that enters the weight |
| (4) | $\alpha < 0$ | $\alpha > 0$, given $e = Y - y$ and the plus sign |
| above (4) | a layer's weights may be changed at once | only after its error has been sent back through them, as the bug hunt showed |

Part 4 of lesson 05 tries out two of the printed versions.
"""

# %% slide [markdown]
r"""
## 13. Our own version

What does `bpcore` do that you have not just done? Very little. This is its whole core: your `forward`, your deltas, your gradients and your `next_velocity`, with biases and a choice of activation functions. You can now read every line.
"""

# %% skip
print(inspect.getsource(bpcore.core))

# %% slide [markdown]
r"""
## What to remember

- Forward, keep every layer's signals. Backward, find every layer's deltas. Only then change the weights.
- `D @ W` sends the deltas back, because a neuron's outgoing weights are a column of `W`.
- `D.T @ A / len(x)` is a layer's gradient: deltas times entering signals, averaged over the samples.
- The generalized delta rule keeps a share of the previous step, and so gathers speed in flat valleys.
- Use a stop rule *and* a limit on epochs.

We chose our samples and the settings with care. With others, the same correct code finds different weights. Why? Next: [05 · Lab investigations](05_lab_investigations.ipynb).
"""
