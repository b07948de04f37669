# %% [markdown]
r"""
# 04 · The lab

Somebody has a network with 15 secret weights. You may see what goes in and what comes out. Can your own code find the weights? This lesson solves a Russian university lab on backpropagation, from its starting code to the file that you hand in.

In about **60 minutes** you will

- turn a one-layer network made of loops into a numpy network of any depth,
- write one training step, with the generalized delta rule,
- wrap it in a class that knows when to stop, and reach the required weights.

Hints fold out below the exercises, and `bpcore.solution(name)` shows a solution.

> **Were you given a file called `3lab_data.csv`?** No sigmoid network can fit that file, however good your code is. Part 5 of [lesson 05](05_lab_investigations.ipynb) shows why, and what to write in your report.
"""

# %%
import numpy as np

import bpcore
from bpcore import explorers, lab, show

bpcore.set_language("en")


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# %% [markdown]
r"""
## 1. The task

The lab's handout asks for a fully connected network with 3 inputs, 2 outputs and two layers of sigmoid neurons. After training, it must have five given weight vectors.

Each vector has 3 numbers and belongs to one neuron. The handout names it by layer and neuron, so its `w12` is the whole row of the first layer's second neuron. There are three hidden neurons and two output neurons, and no number is left over: this is a **3-3-2 network without biases**.
"""

# %%
show("w11, w12, w13:", lab.TARGET.weights[0], digits=0)
show("w21, w22:     ", lab.TARGET.weights[1], digits=0)

# %% [markdown]
r"""
The handout's text gives no data, so we let the required network make some: 64 random inputs between −1 and 1, with its outputs as the targets. From here on, training sees only these numbers.

As is usual for data, **the code calls the inputs `x` and the targets `y`**. Formulas will keep $t$ for a target.
"""

# %%
x, y = lab.samples()

print("x:", x.shape, " y:", y.shape)
show(x[0], "→", y[0])

# %% [markdown]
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


# %% [markdown]
r"""
Is one such layer enough for our data?
"""

# %%
one_layer = OneLayerNetwork(3, 2)
one_layer.fit(x, y, learning_rate=0.01, epochs=50)

for sample, targets in zip(x[:3], y[:3]):
    show(_("answer:"), one_layer.predict(sample), _("  target:"), targets, digits=2)

# %% [markdown]
r"""
Not nearly. We need sigmoids and a hidden layer. But first, let us get rid of the loops.

**Exercise 1.** Do what `predict` does, for a whole batch in one line. `weights` is an array with one row per neuron, and `x` has one row per sample. Return one row per sample.
"""


# %%
def linear_layer(weights, x):
    ### BEGIN SOLUTION
    return x @ weights.T
    ### END SOLUTION


bpcore.check(linear_layer)

# %% [markdown]
r"""
??? Hint
`A @ B` takes the dot product of each row of `A` with each column of `B`, and `.T` turns rows into columns. You want (samples, inputs) times (inputs, neurons).
"""

# %% [markdown]
r"""
## 3. Add layers

A network is now a list of weight matrices $W_0, W_1, \dots$, counted from 0 as in Python. Let $A_k$ be the batch of **signals** that enters layer $k$, so that $A_0$ is `x`. Each layer makes the next one's signals:

$$A_{k+1} = \sigma(A_k W_k^T)$$

The backward pass will need every one of them, so we keep them all.

**Exercise 2.** Return the list of all signals: `x` first, and the network's output last.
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

# %% [markdown]
r"""
??? Hint
Start with the list `[x]`. Each layer reads the list's last entry and appends a new one.
"""

# %% [markdown]
r"""
## 4. Send the error back

The delta rule needs each neuron's miss. But a hidden neuron has no target. What should take the place of its miss?

Its **delta**, $\delta = \partial L / \partial z$: how the loss changes with its weighted sum. In lesson 02 we found it for an output neuron $q$ and for a hidden neuron $j$, which collects from all neurons $q$ above it:

$$\delta_q = (y_q - t_q) \cdot y_q (1 - y_q), \qquad \delta_j = \left(\sum_q \delta_q w_{qj}\right) \cdot a_j (1 - a_j)$$

Let $D_k$ hold the deltas of layer $k$, with one row per sample. Then the sum over $q$ is a matrix product again, this time *without* the transpose, because we travel the other way. The sign $\odot$ means entry by entry, numpy's `*`:

$$D_{k-1} = (D_k W_k) \odot A_k \odot (1 - A_k)$$
"""

# %% [markdown]
r"""
In our network, the shapes in that product are (64, 2) @ (2, 3) → (64, 3): for each sample, two output deltas become three hidden ones.

**Exercise 3.** Return the list $D_0, D_1, \dots$, with one array for each layer. `signals` is what `forward` returns. Do not average over the samples yet.
"""


# %%
def layer_deltas(weights, signals, targets):
    ### BEGIN SOLUTION
    output = signals[-1]
    deltas = [(output - targets) * output * (1 - output)]
    for k in range(len(weights) - 1, 0, -1):
        a = signals[k]
        deltas.insert(0, (deltas[0] @ weights[k]) * a * (1 - a))
    return deltas
    ### END SOLUTION


bpcore.check(layer_deltas)

# %% [markdown]
r"""
??? Hint 1
Begin with a list that holds only the output layer's deltas. The network's output is `signals[-1]`.
??? Hint 2
Let `k` run from the last layer down to 1, and put each new array at the *front* with `deltas.insert(0, ...)`. Then `deltas[0]` is always the layer above.
"""

# %% [markdown]
r"""
## 5. The generalized delta rule

Plain gradient descent moves each weight by $-\eta$ times its gradient, where $\eta$ is the learning rate. In a long, flat valley that is slow: all the steps point the same way, and all are tiny. A ball would pick up speed there. Can our weights do that too?

Give each weight a **velocity** $\Delta w$, its previous change, and let each step keep a share $\mu$ ("mu") of it, the **momentum**:

$$\Delta w_{\mathrm{new}} = \mu \cdot \Delta w - \eta \cdot \frac{\partial L}{\partial w}, \qquad w_{\mathrm{new}} = w + \Delta w_{\mathrm{new}}$$

In Haykin's *Neural Networks*, the lab's reading, this is the **generalized delta rule** that you are asked to add. Rumelhart, Hinton and Williams use the same name for backpropagation itself, which extends the delta rule to hidden neurons. Your code will do both.
"""

# %% [markdown]
r"""
Here our network trains for 2,000 epochs. The loss is drawn in powers of ten: `1e-10` means $10^{-10}$. Hidden neurons can come out in any order, so the table lines them up with the required ones. A tick marks a weight within 0.01 of its goal.

**Predict:** can you get all 15 ticks by raising $\eta$ alone? Then try $\mu = 0.9$.
"""

# %%
explorers.lab_training()

# %% [markdown]
r"""
??? What you should see
Without momentum, $\eta = 60$ comes close, and the next rate is already too high. With $\mu = 0.9$, rates of 10 and 15 arrive. On a steady slope, the steps grow to $1 / (1 - \mu)$ times their plain length, here ten times. Steps that swing back and forth cancel instead.
"""

# %% [markdown]
r"""
**Exercise 4.** Return the new velocity for an array of weights.
"""


# %%
def next_velocity(velocity, gradient, learning_rate, momentum):
    ### BEGIN SOLUTION
    return momentum * velocity - learning_rate * gradient
    ### END SOLUTION


bpcore.check(next_velocity)

# %% [markdown]
r"""
One piece is missing: the gradient itself. For one sample it is the neuron's delta times the signal that enters the weight. For a batch of $N$ samples it is the average of those products, and one matrix product adds them up for a whole layer:

$$\frac{\partial L}{\partial W_k} = \frac{1}{N} D_k^T A_k$$

For our output layer that is (2, 64) @ (64, 3) → (2, 3): the samples are summed away, and the shape of the weights remains.

**Exercise 5.** Put it all together. `weights` and `velocities` are lists with one array per layer, and `y` holds the targets. Return two lists: the new weights and the new velocities.
"""


# %%
def train_step(weights, velocities, x, y, learning_rate, momentum):
    ### BEGIN SOLUTION
    signals = forward(weights, x)
    deltas = layer_deltas(weights, signals, y)
    new_weights, new_velocities = [], []
    for k in range(len(weights)):
        gradient = deltas[k].T @ signals[k] / len(x)
        velocity = next_velocity(velocities[k], gradient, learning_rate, momentum)
        new_velocities.append(velocity)
        new_weights.append(weights[k] + velocity)
    return new_weights, new_velocities
    ### END SOLUTION


bpcore.check(train_step)

# %% [markdown]
r"""
??? Hint 1
You have written the three main parts: `forward`, `layer_deltas` and `next_velocity`.
??? Hint 2
For each layer `k`, find the gradient, then the velocity, then the weights. The gradient must have the shape of `weights[k]`.
??? Hint 3
$D_k$ is `deltas[k]`, $A_k$ is `signals[k]`, and $N$ is `len(x)`.
"""

# %% [markdown]
r"""
## 6. Reading the handout

If you have no handout, skip to part 7. The lab and the gradient task of lesson 03 use different letters for the same things:

| | This course | The gradient task | The lab's handout |
|---|---|---|---|
| weight | $w_{ji}$, from $i$ to $j$ | `hidden_weights[j][i]` | $\omega^k_{ij}$, from $j$ to $i$ in layer $k$ |
| weighted sum | $z$ | not named | $v$ |
| activation | $a$, at the output $y$ | $a_j$, $y$ | $y^k_i = f(v^k_i)$ |
| target | $t$ | `target` | $Y$ |
| error | $y - t$ | `y - target` | $e = Y - y$, the opposite sign |
| loss | $\frac{1}{2}\sum (y - t)^2$ | $(y - t)^2$ | mean squared error |
| delta | $\delta = \partial L / \partial z$ | `delta_out`, `delta_j` | its $f'(v)\,\delta$ is our $-\delta$ |
| learning rate | $\eta$ | none | $\alpha$ |
| momentum | $\mu$ | none | none; $\alpha$ in Haykin's textbook |
"""

# %% [markdown]
r"""
If you compare your code with the handout, five places will disagree. These are the handout's own symbols:

| Where | Printed | Right |
|---|---|---|
| the sum above (1) | runs over $i$ | over $j$, the neurons of the previous layer |
| (3) | $m$ is the number of layers | $m$ is the number of neurons in layer $k + 1$ |
| (3) | has no $f'$ | each $\delta_q^{k+1}$ needs its factor $f'(v_q^{k+1})$, since (4) applies $f'$ only to its own layer |
| (4) | $y_i^{k-1}$ | $y_j^{k-1}$, the signal that enters the weight |
| (4) | $\alpha < 0$ | $\alpha > 0$, given $e = Y - y$ and the plus sign |

Part 4 of lesson 05 tries out the printed versions.
"""

# %% [markdown]
r"""
## 7. Bug hunt

Finish exercise 5 before you read on, or this will spoil it.

This training step does everything in a single loop. It brings the loss close to zero, too.
"""


# %%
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


start = bpcore.Network.random([3, 3, 2], bias=False)
weights, velocities = start.weights, [0, 0]
for _epoch in range(400):
    weights, velocities = suspect(weights, velocities, x, y, 10, 0.9)
show(_("loss:"), start.loss(x, y), "→", bpcore.Network(weights).loss(x, y), digits=6)

# %% [markdown]
r"""
**Exercise 6.** It does not compute the true gradient. Copy its body here and repair it. Every line is right in itself.
"""


# %%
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

# %% [markdown]
r"""
??? Hint
Which weights carried the signal forward, and which ones carry the error back?
"""

# %% [markdown]
r"""
## 8. When to stop

The loss never reaches exactly 0, so when are we done? The handout offers three **stop rules**: stop when the gradient is small, when the error is small, or when the error hardly changes. Whichever you choose, also limit the number of epochs, in case the rule never fires.

**Predict:** with the same limit of $10^{-6}$, do the three stop at about the same time?
"""

# %%
for rule in ["gradient_below", "loss_below", "change_below"]:
    run = bpcore.train(start, x, y, 15, momentum=0.9, max_epochs=5000, **{rule: 1e-6})
    print(f"{rule:15}", _("epochs, roughly:"), round(run.epochs, -2))

# %% [markdown]
r"""
Not at all: they measure different things. Lesson 05 asks what each of them guarantees.

For the first rule we need the size of the gradient as one number, its **Euclidean norm**: square every entry of every layer, add them all, and take the square root.

**Exercise 7.** Return that norm. `gradients` is a list with one array per layer.
"""


# %%
def gradient_norm(gradients):
    ### BEGIN SOLUTION
    return np.sqrt(sum(np.sum(gradient**2) for gradient in gradients))
    ### END SOLUTION


bpcore.check(gradient_norm)

# %% [markdown]
r"""
??? Hint
The layers have different shapes, so loop over them. `np.sum(gradient**2)` handles one layer, and `np.sqrt` takes the root.
"""

# %% [markdown]
r"""
## 9. The class

Our class will use the second rule, with the loss from lesson 01.

**Exercise 8.** Complete the class. `predict` returns the network's output for a batch. `fit` starts with velocities of zero and repeats, at most `max_epochs` times: if the loss is below `tolerance`, stop; otherwise take one `train_step` on all samples.
"""


# %%
class NeuralNetwork:
    def __init__(self, sizes, seed=0):
        rng = np.random.default_rng(seed)  # small random weights, to avoid saturation
        self.weights = [rng.uniform(-0.5, 0.5, shape) for shape in zip(sizes[1:], sizes)]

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
            if self.loss(x, y) < tolerance:
                break
            self.weights, velocities = train_step(
                self.weights, velocities, x, y, learning_rate, momentum
            )
        ### END SOLUTION


bpcore.check(NeuralNetwork)

# %% [markdown]
r"""
??? Hint 1
`np.zeros_like(matrix)` makes zeros in the shape of a matrix. Create the velocities once, before the loop.
??? Hint 2
`train_step` returns two things. Store the first in `self.weights`, and pass the second back in on the next round.
"""

# %% [markdown]
r"""
## 10. The required weights

Now every line of the training is yours. Does it find the secret?
"""


# %%
def training_run():
    network = NeuralNetwork([3, 3, 2], seed=0)
    network.fit(x, y, learning_rate=15, momentum=0.9, max_epochs=10_000, tolerance=1e-14)
    print(*(matrix.round(4).tolist() for matrix in network.weights), sep="\n")
    return network.weights


if bpcore.ready(NeuralNetwork):
    print(lab.compare(bpcore.Network(training_run()), x, y))

# %% [markdown]
r"""
The left block shows your weights as they came out, and the right block the required ones. If the rows stand in another order, nothing is wrong: the data cannot say which hidden neuron is "the first". The middle block lines them up. Try other seeds.

To get your file, run this in a new cell. It writes your class, your functions, the data and this training run as a script that needs only numpy and prints the weights:

```python
bpcore.hand_in(NeuralNetwork, "lab.py", main=training_run)
```
"""

# %% [markdown]
r"""
## What to remember

- Forward, keep every layer's signals. Backward, find every layer's deltas. Only then change the weights.
- A layer's gradient is $D_k^T A_k / N$: deltas times entering signals, averaged over the samples.
- The generalized delta rule keeps a share of the previous step, and so gathers speed in flat valleys.
- Use a stop rule *and* a limit on epochs.

We chose the data and the settings with care. With others, the same correct code finds different weights. Why? Next: [05 · Lab investigations](05_lab_investigations.ipynb).
"""
