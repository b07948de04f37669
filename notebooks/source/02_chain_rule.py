# %% [markdown]
r"""
# 02 · The chain rule

A network gives a wrong answer. Pick any one of its weights: should it go up or down, and how much does it matter?

In about **55 minutes** you will

- read a derivative as the effect of a small nudge,
- follow a nudge along a path, and add up branches,
- walk backward through a whole network, and check the result,
- take a step that lowers the loss, and see how long a step may be.

Hints fold out below the exercises, and `bpcore.solution(name)` shows a solution.
"""

# %%
import numpy as np

import bpcore
from bpcore import explorers, show, sigmoid

bpcore.set_language("en")

# %% [markdown]
r"""
## 1. A derivative is a nudge

Take the smallest network there is: one input $x$, one weight $w$, one bias $b$. Its weighted sum is $z$, its output $y$, and its target $t$. What happens to the loss if we raise $w$ a little? Let us simply try.
"""

# %%
x, w, b, t = 2.0, 0.5, -0.5, 1.0


def loss_at(w):
    z = w * x + b
    y = sigmoid(z)
    return 0.5 * (y - t) ** 2


for nudge in [0.1, 0.01, 0.001, 0.0001]:
    change = loss_at(w + nudge) - loss_at(w)
    show(_("nudge:"), nudge, _("  change of the loss per nudge:"), change / nudge)

# %% [markdown]
r"""
The ratio settles near $-0.177$. That number is the **derivative**, or slope, written $\partial L / \partial w$. It says: raise $w$ by a little, and $L$ *falls* by 0.177 times as much. The curly $\partial$ means that everything else is held still.

We get a better measurement by nudging to both sides. For a function $f$ and a small nudge $\varepsilon$ ("epsilon"), the slope $f'$ is about

$$f'(x) \approx \frac{f(x + \varepsilon) - f(x - \varepsilon)}{2\varepsilon}.$$

Below, $f$ is the sigmoid. Shrink $\varepsilon$ and watch the measured slope approach the true one. Then **predict:** at which $z$ is the sigmoid steepest, and how steep is it there?
"""

# %%
explorers.nudge()

# %% [markdown]
r"""
??? What you should see
It is steepest at $z = 0$, with slope 0.25. Far out on either side it is almost flat: a nudge goes in, and next to nothing comes out.
"""

# %% [markdown]
r"""
**Exercise 1.** Measure the slope of a function `f` at `x` by nudging to both sides.
"""


# %%
def nudge_slope(f, x, nudge):
    ### BEGIN SOLUTION
    return (f(x + nudge) - f(x - nudge)) / (2 * nudge)
    ### END SOLUTION


bpcore.check(nudge_slope)

# %% [markdown]
r"""
??? Hint
`f` is a function, so you can call it: `f(x + nudge)`.
"""

# %% [markdown]
r"""
## 2. The slope of the sigmoid

Measuring costs two forward passes *for each weight*. With a million weights that is hopeless. Can we calculate slopes instead?

Begin with the sigmoid. Here are its activation $a = \sigma(z)$, the distance $1 - a$ to the top, and its measured slope. **How do the first two give the third?**
"""

# %%
for z in [-2.2, -1.4, 0.0, 2.2]:
    a = sigmoid(z)
    slope = (sigmoid(z + 0.001) - a) / 0.001
    show("a =", a, "  1 − a =", 1 - a, _("  slope ="), slope, digits=2)

# %% [markdown]
r"""
The slope is their product:

$$\sigma'(z) = a\,(1 - a), \qquad a = \sigma(z)$$

This is a gift. The forward pass has already computed $a$, so the slope costs almost nothing.

??? Where does it come from?
Differentiate $\sigma(z) = (1 + e^{-z})^{-1}$ and split the result in two:

$$\sigma'(z) = \frac{e^{-z}}{(1 + e^{-z})^2} = \frac{1}{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}}$$

The first fraction is $a$. The two fractions add up to 1, so the second is $1 - a$.
"""

# %% [markdown]
r"""
**A trap.** Books write this slope as $\sigma(z)(1 - \sigma(z))$. Readers who meet $a(1 - a)$ in a program often think that a $\sigma$ is missing, and "correct" it to $\sigma(a)(1 - \sigma(a))$. But $a$ *is* $\sigma(z)$ already, so now the sigmoid is applied twice. Always ask: is this number the sum that goes in, or the activation that comes out?

**Exercise 2.** Return the slope of the sigmoid, given the activation `a`.
"""


# %%
def sigmoid_slope(a):
    ### BEGIN SOLUTION
    return a * (1 - a)
    ### END SOLUTION


bpcore.check(sigmoid_slope)

# %% [markdown]
r"""
## 3. Along a path, multiply

Our weight does not touch the loss directly. It acts through a chain: $w \to z \to y \to L$. Let us nudge $w$ and watch each link pass the nudge on.
"""

# %%
ws = np.array([w - 1e-6, w + 1e-6])
zs = ws * x + b
ys = sigmoid(zs)
losses = 0.5 * (ys - t) ** 2
dw, dz, dy, dL = (pair[1] - pair[0] for pair in (ws, zs, ys, losses))

show("∂z/∂w =", dz / dw, "  ∂y/∂z =", dy / dz, "  ∂L/∂y =", dL / dy)
show(_("their product:"), (dz / dw) * (dy / dz) * (dL / dy))

# %% [markdown]
r"""
There is our $-0.177$ again. The first link doubles the nudge, the second shrinks it to about a quarter, and the third shrinks and reverses it. Like gear ratios, the factors multiply. That is the **chain rule**:

$$\frac{\partial L}{\partial w} = \frac{\partial L}{\partial y} \cdot \frac{\partial y}{\partial z} \cdot \frac{\partial z}{\partial w}$$

And each link is simple enough to calculate:

| Link | Its slope | Here |
|---|---|---|
| $L = \frac{1}{2}(y - t)^2$ | $y - t$, the **error** | −0.3775 |
| $y = \sigma(z)$ | $y(1 - y)$ | 0.2350 |
| $z = wx + b$ | $x$, the signal that enters the weight | 2 |
"""

# %% [markdown]
r"""
**Exercise 3.** Calculate $\partial L / \partial w$ for this one-neuron network, without nudging.
"""


# %%
def path_gradient(x, w, b, target):
    ### BEGIN SOLUTION
    y = sigmoid(w * x + b)
    return (y - target) * sigmoid_slope(y) * x
    ### END SOLUTION


bpcore.check(path_gradient)

# %% [markdown]
r"""
??? Hint 1
Begin with the forward pass: you need `y`.
??? Hint 2
Then multiply the three entries in the table's middle column.
"""

# %% [markdown]
r"""
What about the bias? Its chain is $b \to z \to y \to L$. Only the first link is new, and its slope is 1.

All of a neuron's weights share the part of the path from $z$ onward. So we calculate that part once and give it a name, the neuron's **delta**: $\delta = \partial L / \partial z$. Then

$$\frac{\partial L}{\partial w} = \delta \cdot x, \qquad \frac{\partial L}{\partial b} = \delta.$$

The list of these derivatives for all weights and biases is the **gradient**; programmers call each entry a gradient too. **A weight's gradient is its neuron's delta times the signal that enters it.**
"""

# %% [markdown]
r"""
## 4. Over branches, add

A hidden neuron may feed several neurons above it, so a nudge reaches the loss by several routes. Let an activation $a$ feed two outputs through the weights $u_1$ and $u_2$.

**Predict:** if we know what a nudge does along each route alone, what does it do along both?
"""

# %%
a, u1, u2, nudge = 0.5, 2.0, -1.0, 1e-6


def loss_with(a_to_first, a_to_second):
    y1, y2 = sigmoid(u1 * a_to_first), sigmoid(u2 * a_to_second)
    return 0.5 * (y1 - 1) ** 2 + 0.5 * (y2 - 1) ** 2  # both targets are 1


show(_("first route: "), (loss_with(a + nudge, a) - loss_with(a, a)) / nudge)
show(_("second route:"), (loss_with(a, a + nudge) - loss_with(a, a)) / nudge)
show(_("both routes: "), (loss_with(a + nudge, a + nudge) - loss_with(a, a)) / nudge)

# %% [markdown]
r"""
The routes **add**. Along the first, a nudge of $a$ moves that neuron's sum $u_1$ times as far, and the neuron's delta $\delta_1$ says what that does to the loss. So the route contributes $\delta_1 u_1$, and the second one $\delta_2 u_2$.

One more link leads from $a$ back through the hidden neuron's own sigmoid. This gives the hidden neuron's delta:

$$\delta = (\delta_1 u_1 + \delta_2 u_2 + \dots) \cdot a\,(1 - a)$$

A delta is made from the deltas of the layer above. So we start at the output and work backward, reusing what we have. **That is backpropagation.**
"""

# %% [markdown]
r"""
**Exercise 4.** Return the delta of a hidden neuron with activation `a`. The arrays `deltas_above` and `outgoing_weights` have one entry for each neuron that it feeds.
"""


# %%
def branch_delta(deltas_above, outgoing_weights, a):
    ### BEGIN SOLUTION
    return (deltas_above @ outgoing_weights) * sigmoid_slope(a)
    ### END SOLUTION


bpcore.check(branch_delta)

# %% [markdown]
r"""
??? Hint
The bracket in the formula is a dot product.
"""

# %% [markdown]
r"""
## 5. There and back again

Now the whole 2-2-1 network of lesson 01, with the target $t = 1$. Press **Next** to go one step at a time. The hidden neurons have the sums $z_1, z_2$ and the deltas $\delta_1, \delta_2$; the output neuron has the sum $s$ and the delta $\delta_{\mathrm{out}}$.

**Predict:** the output is too low, and $u_2$ is negative. Will the gradient of $w_{21}$ be positive or negative?
"""

# %%
net = bpcore.Network([[[2, -1], [-1.5, 1]], [[3, -2]]], [[0.5, 0], [-1]])
inputs, target = [1.0, 0.5], [1.0]
explorers.stepper(net, inputs, target)

# %% [markdown]
r"""
??? What you should see
Positive. Raising $w_{21}$ raises $a_2$, which lowers $y$ through the negative $u_2$, which raises the loss. Notice also that each backward step uses only numbers that were already there.
"""

# %% [markdown]
r"""
## 6. Trust, but check

A wrong gradient raises no error message. It often even trains, only badly. How would we ever know?

We have two independent ways to get each gradient: backpropagation, and nudging. Comparing them is a **gradient check**. Here it is for the hidden weights:
"""

# %%
calculated = net.gradients(inputs, target)
nudged = bpcore.numerical_gradients(net, inputs, target)

show(_("calculated:"), calculated.weights[0], digits=7)
show(_("nudged:    "), nudged.weights[0], digits=7)
show(_("all nine agree to within 1e-9:"), bpcore.gradient_check(net, inputs, target) < 1e-9)

# %% [markdown]
r"""
Nudging took 18 forward passes, two for each weight and bias. Backpropagation took one pass forward and one back, and it would for a million weights too.

## 7. One step downhill

A positive gradient means that raising the weight raises the loss. So we move every weight *against* its gradient:

$$w_{\mathrm{new}} = w - \eta \cdot \frac{\partial L}{\partial w}$$

The **learning rate** $\eta$ ("eta") is a positive number that sets the length of the step. Repeating this step is **gradient descent**.

**Exercise 5.** Return the weights after one step. `weights` and `gradients` are arrays.
"""


# %%
def descent_step(weights, gradients, learning_rate):
    ### BEGIN SOLUTION
    return weights - learning_rate * gradients
    ### END SOLUTION


bpcore.check(descent_step)

# %% [markdown]
r"""
Does it help? `bpcore.train` takes such steps for all nine numbers of our network. The loss falls with each:
"""

# %%
run = bpcore.train(net, inputs, target, learning_rate=2, max_epochs=4)  # four steps
show(run.losses)

# %% [markdown]
r"""
If short steps help, why not take long ones? To see the whole landscape, we need a model with only two numbers: a line $y = wx + b$, without a sigmoid, fitted to five points. The rings join places of equal loss, as on a hiking map, and × is the lowest point. The walk starts at the large dot. On the right, `1e-5` means $10^{-5}$.

**Predict:** as you raise $\eta$, does the walk keep arriving sooner?
"""

# %%
explorers.descent()

# %% [markdown]
r"""
??? What you should see
Only up to a point. At 0.02 the walk crawls, and at 0.25 it arrives. Near 0.4 it overshoots a little, and is at its fastest. At 0.55 it wastes its steps jumping across the valley, and from 0.59 on it climbs out. The gradient describes the ground under your feet, and says nothing about the far end of a long step.
"""

# %% [markdown]
r"""
## What to remember

- A derivative is the effect of a small nudge, per nudge.
- Along a path, slopes **multiply**. Over branches, they **add**.
- The sigmoid's slope is $a(1 - a)$, where $a$ is its output.
- Deltas travel backward. A weight's gradient is its neuron's delta times the signal that enters it.
- Check gradients by nudging. Then step against them, and not too far.

You have all the parts. Next, you put them together: [03 · The gradient task](03_gradient_task.ipynb).
"""
