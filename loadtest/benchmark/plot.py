"""Latency against load."""

from pathlib import Path
from statistics import median

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter


def draw(p99_by_players: dict[int, list[float]], path: Path) -> None:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    players, samples = list(p99_by_players), list(p99_by_players.values())
    axes.fill_between(players, [*map(min, samples)], [*map(max, samples)], color="#bfe3d2")
    axes.plot(players, [*map(median, samples)], "o-", color="#15704f")
    axes.axhline(100, color="#888888", linestyle="--", linewidth=1)
    axes.set(
        xlabel="players, each at one move a second",
        ylabel="ack p99, ms",
        yscale="log",
        xticks=players,
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
