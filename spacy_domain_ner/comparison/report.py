"""A comparison's table and plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .runs import Result

Results = Mapping[str, Sequence[Result]]
_HEIGHT = "height_"


def write_report(results: Results, folder: Path) -> str:
    """Write table.md, models.png, labels.png and, if kernel heights were compared, heights.png. Returns the table."""
    tests = list(next(iter(results.values()))[0]["tests"])
    heights = {name: runs for name, runs in results.items() if name.startswith(_HEIGHT)}
    models = {name: runs for name, runs in results.items() if name not in heights} or heights
    _plot_models(models, tests).savefig(folder / "models.png", dpi=90)
    _plot_labels(models, tests).savefig(folder / "labels.png", dpi=90)
    if heights:
        _plot_heights(heights, tests).savefig(folder / "heights.png", dpi=90)
    table = _table(results, tests)
    (folder / "table.md").write_text(table, encoding="utf-8")
    return table


def _percentages(runs: Sequence[Result], test: str, score: str = "ents_f") -> np.ndarray:
    return np.array([100 * (run["tests"][test][score] or 0) for run in runs])  # (seeds,)


def _table(results: Results, tests: Sequence[str]) -> str:
    header = ["Test set", "Model", "Precision", "Recall", "F1", "F1 by seed", "Training, s", "Characters a second"]
    rows = [header, ["---"] * len(header)]
    for test in tests:
        for name, runs in results.items():
            means = [f"{_percentages(runs, test, f'ents_{score}').mean():.1f}" for score in "prf"]
            by_seed = ", ".join(f"{f1:.1f}" for f1 in _percentages(runs, test))
            costs = np.mean([(run["seconds"], run["tests"][test]["speed"]) for run in runs], axis=0)
            rows.append([test, name, *means, by_seed, *(f"{cost:,.0f}" for cost in costs)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _plot_models(results: Results, tests: Sequence[str]) -> Figure:
    figure = Figure((2 + 4 * len(tests), 1.2 + 0.4 * len(results)), layout="constrained")
    for panel, test in zip(figure.subplots(1, len(tests), sharey=True, squeeze=False)[0], tests, strict=True):
        scores = [_percentages(runs, test) for runs in reversed(list(results.values()))]
        means = np.array([seeds.mean() for seeds in scores])
        spread = np.abs([[seeds.min(), seeds.max()] for seeds in scores] - means[:, None]).T  # (2, models)
        panel.bar_label(panel.barh(list(results)[::-1], means, xerr=spread), fmt="%.1f", padding=3)
        panel.set(title=test, xlabel="F1, with the range over seeds", xlim=(0, 112), xticks=range(0, 101, 20))
    return figure


def _plot_labels(results: Results, tests: Sequence[str]) -> Figure:
    figure = Figure((11, 3.2 * len(tests)), layout="constrained")
    for panel, test in zip(figure.subplots(len(tests), squeeze=False)[:, 0], tests, strict=True):
        by_label = {name: [run["tests"][test]["ents_per_type"] or {} for run in runs] for name, runs in results.items()}
        labels = sorted({label for runs in by_label.values() for run in runs for label in run})
        width = 0.8 / len(results)
        for i, (name, runs) in enumerate(by_label.items()):
            scores = [100 * np.mean([run.get(label, {"f": 0})["f"] for run in runs]) for label in labels]
            panel.bar(np.arange(len(labels)) - 0.4 + i * width, scores, width, align="edge", label=name)
        panel.set(title=test, ylabel="F1", xticks=range(len(labels)), xticklabels=labels)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside right upper")
    return figure


def _plot_heights(results: Results, tests: Sequence[str]) -> Figure:
    figure = Figure((6, 4), layout="constrained")
    panel, heights = figure.subplots(), [int(name.removeprefix(_HEIGHT)) for name in results]
    for test in tests:
        scores = np.array([_percentages(runs, test) for runs in results.values()])  # (heights, seeds)
        panel.plot(heights, scores.mean(axis=1), marker="o", label=test)
        panel.fill_between(heights, scores.min(axis=1), scores.max(axis=1), alpha=0.2)
    panel.set(xlabel="Kernel height", ylabel="F1, with the range over seeds")
    panel.legend()
    return figure
