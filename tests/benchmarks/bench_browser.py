"""From key press to painted picture, and Run All, in a real JupyterLab."""

import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
from jupyter_lab import jupyter_lab

SETUP = """
import ipywidgets as widgets, matplotlib.pyplot as plt, numpy as np
import bpcore
from bpcore import explorers
"""
FLOOR = """
knob, line = widgets.IntSlider(description="w"), widgets.HTML("<svg></svg>")
def write(change):
    line.value = f'<svg height="20"><text y="15">{change.new}</text></svg>'
knob.observe(write, "value")
widgets.VBox([knob, line])
"""
INTERACT = """
@widgets.interact(w=widgets.IntSlider())
def plot(w):
    figure, (left, right) = plt.subplots(1, 2, figsize=(8.6, 2.75))
    left.plot(np.random.default_rng(w).uniform(size=(2, 6)), "o-")
    left.axis("off")
    right.imshow(np.random.default_rng(w).uniform(size=(24, 24)))
    plt.show()
"""
BLITTED = """
import io, PIL.Image
from matplotlib.backends.backend_agg import FigureCanvasAgg
canvas = FigureCanvasAgg(plt.Figure(figsize=(8.6, 2.75)))
left, right = canvas.figure.subplots(1, 2)
moving = [*left.plot(np.eye(2, 6), "o-"), right.imshow(np.eye(24))]
moving += [left.text(i / 10, i % 3 / 3, "") for i in range(9)]
for artist in moving:
    artist.set_animated(True)
canvas.draw()
background, image = canvas.copy_from_bbox(canvas.figure.bbox), widgets.Image()
def blit(change):
    rng, png = np.random.default_rng(change["new"]), io.BytesIO()
    moving[6].set_data(rng.uniform(size=(24, 24)))
    for line in moving[:6]:
        line.set_ydata(rng.uniform(size=2))
    for label in moving[7:]:
        label.set_text(f"w = {rng.normal():.1f}")
    canvas.restore_region(background)
    for artist in moving:
        canvas.figure.draw_artist(artist)
    PIL.Image.fromarray(np.asarray(canvas.buffer_rgba())).save(png, "png", compress_level=1)
    image.value = png.getvalue()
blit({"new": 0})
(lever := widgets.IntSlider(description="w")).observe(blit, "value")
widgets.VBox([lever, image])
"""
STEPPER = "explorers.stepper(bpcore.Network.random([2, 2, 1]), [1, 2], [1])"
SPIRAL = "p = explorers.playground(); p.buttons.children[2].click(); p"
SCENES = [  # what, cell, slider, arrow keys. Keys go one way only, so every value is new.
    ("floor: one line of text", FLOOR, "w", "R" * 24),
    ("interact and pyplot", INTERACT, "w", "R" * 10),
    ("blitted matplotlib in an Image", BLITTED, "w", "R" * 24),
    ("weight, one neuron", "explorers.neuron()", "w", "R" * 24),
    ("weight, 2-2-1 network", "explorers.network()", "w₁₁", "R" * 24),
    ("weight, gradient flow", "explorers.gradient_flow()", "u₁", "R" * 24),
    ("rate, loss surface", "explorers.descent()", "η", "R" * 24),
    ("rate, lab", "explorers.lab_training()", "η", "R" * 8),
    ("momentum, lab map", "explorers.lab_training(as_map=True)", "μ", "R" * 5),
    ("rate, playground", "explorers.playground()", "rate η", "R" * 7),
    ("momentum, playground", "explorers.playground()", "momentum μ", "L" * 4),
    ("rate, playground, five layers", 'explorers.playground("deep")', "rate η", "R" * 8),
    ("rate, playground, spiral", SPIRAL, "rate η", "L" * 6),
    ("step", STEPPER, "step", "R" * 18),
    ("epoch", "explorers.playground()", "epoch", "L" * 24),
]

# Resolves in the first task after the frame that shows a new picture.
STOPWATCH = """area => {
  const picture = () => {
    const shown = area.querySelector('svg, img');
    return shown && shown.complete !== false ? shown.outerHTML : null;
  };
  const old = picture();
  window.elapsed = (async () => {
    const key = await new Promise(pressed => area.addEventListener('keydown', pressed, true));
    do await new Promise(requestAnimationFrame);
    while ([old, null].includes(picture()) && performance.now() - key.timeStamp < 10000);
    await scheduler.postTask(() => {}, {priority: 'user-blocking'});
    return performance.now() - key.timeStamp;
  })();
}"""


def latencies(lab, area, label, keys):
    slider = area.locator(".widget-slider", has=lab.page.get_by_text(label, exact=True))
    for count, key in enumerate(keys):
        lab.page.wait_for_timeout(500 + 3 * count)  # a look at the picture, out of step with frames
        area.evaluate(STOPWATCH)
        slider.locator(".noUi-handle").press("ArrowRight" if key == "R" else "ArrowLeft")
        yield lab.page.evaluate("elapsed")


def main():
    with tempfile.TemporaryDirectory() as home, jupyter_lab(Path(home), "--solutions") as lab:
        lessons = sorted(lab.folder.glob("*.ipynb"))
        notebook = nbformat.read(lessons[0], 4)
        notebook.cells = [nbformat.v4.new_code_cell(c) for c in [SETUP, *(s[1] for s in SCENES)]]
        nbformat.write(notebook, lab.folder / "scenes.ipynb")
        lab.open("scenes.ipynb")
        lab.run_all()
        floor = None
        for number, (what, _, label, keys) in enumerate(SCENES, 1):
            area = lab.page.locator(".jp-Cell").nth(number).locator(".jp-Cell-outputArea")
            area.scroll_into_view_if_needed()
            times = list(latencies(lab, area, label, keys))
            floor = floor or median(times)
            print(f"{what:32} median {median(times):4.0f} ms", end="")
            print(
                f" {median(times) / floor:5.2f}× the floor, worst {max(times):4.0f} ms", flush=True
            )
        for lesson in lessons:
            lab.open(lesson.name)
            start = time.perf_counter()
            lab.run_all()
            print(f"Run All, {lesson.stem}: {time.perf_counter() - start:.1f} s", flush=True)
