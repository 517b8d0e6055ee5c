"""The paper's figures 3 to 8 for one's own catalogue."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from lodkin.values.evaluation import Evaluation, Trial

#: Each panel's title, and the field of a trial that it shows.
_PANELS = {
    "Best F1 (higher is better)": "quality.f1",
    "nDCG@10 (higher is better)": "quality.ndcg",
    "Coherence (higher is better)": "coherence",
    "log P(w|T) (higher is better)": "likelihood",
    "Arun's measure (lower is better)": "arun",
}


def figure(evaluation: Evaluation) -> Figure:
    """Each measure over the number of topics, with a line for each variant.

    The published methods are level lines beside the two measures that they have.
    """
    drawing = Figure(figsize=(12, 7), layout="constrained")
    *panels, key = drawing.subplots(2, 3).flat
    counts = sorted({trial.topics for trial in evaluation.trials})
    for axes, (title, field) in zip(panels, _PANELS.items(), strict=True):
        value: Callable[[Trial], float] = attrgetter(field)
        for variant, group in groupby(evaluation.trials, attrgetter("variant")):
            line = {trial.topics: value(trial) for trial in group}
            axes.plot([*line], [*line.values()], marker="o", label=f"tapioca, {variant}")
        if field.startswith("quality."):
            for number, (method, quality) in enumerate(evaluation.methods.items()):
                axes.axhline(
                    getattr(quality, field.removeprefix("quality.")),
                    color=f"C{9 - number}",
                    linestyle=(0, (1 + 2 * number, 2)),
                    label=f"{method}, in the store",
                )
        axes.set(title=title, xlabel="Topics", xscale="log")
        ticks = counts[:: len(counts) // 9 + 1]
        axes.set_xticks(ticks, map(str, ticks))
        axes.xaxis.set_minor_locator(NullLocator())
    key.axis("off")
    key.legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    return drawing
