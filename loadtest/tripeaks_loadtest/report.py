"""Our part of locust's HTML report: the verdict, and the p99 and the cost against players."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import pairwise

from tripeaks_loadtest.readings import Level, Reading, levels, summary
from tripeaks_loadtest.steps import Finding

Points = Sequence[tuple[int, float]]

_ROOT = re.compile(r"""(?<=<body>)\s*<div id="root">""")
_WIDTH, _HEIGHT = 360, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 340, 12, 188
_BLUE, _ORANGE, _RED = "#2f7ed8", "#d9640a", "#d62f4b"
_FIRST_TRY = "First of two tries"
_COLOURS = {"Gateways": _BLUE, "Redis": _ORANGE, "Step": _BLUE, _FIRST_TRY: _ORANGE}
_MOST_TICKS = 5
_STYLE = """
#tripeaks { max-width: 1200px; margin: 0 auto; padding: 24px; font-family: system-ui, sans-serif }
#tripeaks h1 { font-size: 1.4rem; overflow-wrap: anywhere }
#tripeaks .charts { display: flex; flex-wrap: wrap; gap: 16px; margin-top: 24px }
#tripeaks figure { flex: 1 1 300px; max-width: 480px; margin: 0 }
#tripeaks figcaption b { margin-right: 8px }
#tripeaks text { fill: currentColor; font-size: 12px }
#tripeaks polyline { fill: none; stroke-width: 2 }
#tripeaks line { stroke: currentColor; opacity: 0.2 }
#tripeaks line[style] { opacity: 1; stroke-dasharray: 6 4 }
#tripeaks .table { overflow-x: auto; margin-top: 16px }
#tripeaks :is(th, td) { padding: 2px 12px; text-align: right; font-variant-numeric: tabular-nums }
"""
_COLUMNS: Mapping[str, Callable[[Level], str]] = {
    "Players": lambda level: f"{level.players:,}",
    "Moves a second": lambda level: f"{level.moves_per_s:,.0f}",
    "Gateways' CPU": lambda level: f"{level.cpu:.0%}",
    "Redis's CPU": lambda level: f"{level.redis_cpu:.0%}" if level.redis_mb else "–",
    "CPU a move": lambda level: f"{level.cpu_ms_a_move:.2f} ms" if level.cpu_ms_a_move else "–",
    "Gateways' memory": lambda level: f"{level.memory_mb:,.0f} MB",
    "Redis's size": lambda level: f"{level.redis_mb:,.1f} MB" if level.redis_mb else "–",
}


def with_findings(
    page: str, verdict: str, readings: Sequence[Reading], finding: Finding | None
) -> str:
    """Locust's page, with our section at its top."""
    times = _times(finding) if finding else ""
    section = f"<style>{_STYLE}</style><h1>{escape(verdict)}</h1>{times}{_costs(readings)}"
    # Locust's scripts hold tags as text, so the body is known by the element that it starts with.
    return _ROOT.sub(lambda root: f'<section id="tripeaks">{section}</section>{root[0]}', page, 1)


def _times(finding: Finding) -> str:
    charts = ""
    for row, most in finding.thresholds.items():
        points = [(step.players, step.p99_ms[row]) for step in finding.steps if row in step.p99_ms]
        first_tries = [first for first, then in pairwise(points) if first[0] == then[0]]
        lines = {"Step": list(dict(points).items()), _FIRST_TRY: first_tries}
        charts += _chart(f"{escape(row.name)} p99, ms", lines, most) if points else ""
    return f'<div class="charts">{charts}</div>'


def _costs(readings: Sequence[Reading]) -> str:
    if not (found := levels(readings)):
        return "<p>The server's CPU and memory were not read: see <code>--metrics-url</code>.</p>"
    cpu = {"Gateways": [(each.players, 100 * each.cpu) for each in found]}
    sizes = _chart("Memory, MB", {"Gateways": [(each.players, each.memory_mb) for each in found]})
    if found[-1].redis_mb:
        cpu["Redis"] = [(each.players, 100 * each.redis_cpu) for each in found]
        sizes += _chart("Size, MB", {"Redis": [(each.players, each.redis_mb) for each in found]})
    charts = _chart("CPU, % of a core", cpu) + sizes
    return f'<p>{summary(readings)}.</p><div class="charts">{charts}</div>{_table(found)}'


def _table(found: Sequence[Level]) -> str:
    heads = "".join(f"<th>{name}</th>" for name in _COLUMNS)
    rows = ("".join(f"<td>{cell(level)}</td>" for cell in _COLUMNS.values()) for level in found)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="table"><table><tr>{heads}</tr>{body}</table></div>'


def _chart(title: str, lines: Mapping[str, Points], threshold: float = 0) -> str:
    counts, values = zip(*(point for line in lines.values() for point in line), strict=True)
    across = _ticks(max(*counts, _MOST_TICKS))
    # An overloaded step would flatten the others, so it is drawn at the top, with its figure.
    up = _ticks(min(max(*values, 1.1 * threshold), 4 * threshold or math.inf))

    def x(players: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * players / across[-1], 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * min(value / up[-1], 1), 1)

    marks = [_label(x(across[-1] / 2), _HEIGHT - 4, "middle", "players")]
    marks += (_label(x(tick), _BOTTOM + 18, "middle", f"{tick:,g}") for tick in across)
    for tick in up:
        marks.append(f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{y(tick)}" y2="{y(tick)}"/>')
        marks.append(_label(_LEFT - 6, y(tick) + 4, "end", f"{tick:,g}"))
    legend = ""
    for name, line in filter(lambda named: named[1], lines.items()):
        colour = _COLOURS[name]
        points = [(x(players), y(value)) for players, value in line]
        path = " ".join(f"{left},{top}" for left, top in points)
        if name != _FIRST_TRY:
            marks.append(f'<polyline points="{path}" stroke="{colour}"/>')
        marks += (f'<circle cx="{left}" cy="{top}" r="3" fill="{colour}"/>' for left, top in points)
        legend += f' <span style="color: {colour}">●</span> {name}'
    for players, value in next(iter(lines.values())):
        if value > up[-1]:
            marks.append(_label(x(players) - 8, _TOP + 14, "end", f"{value:,g} ↑"))
    if threshold:
        ends = f'x1="{_LEFT}" x2="{_RIGHT}" y1="{y(threshold)}" y2="{y(threshold)}"'
        marks.append(f'<line {ends} style="stroke: {_RED}"/>')
        marks.append(_label(_LEFT + 4, y(threshold) - 5, "start", f"threshold, {threshold:,g} ms"))
    return (
        f"<figure><figcaption><b>{title}</b>{legend}</figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{title}, against players">'
        f"{''.join(marks)}</svg></figure>"
    )


def _label(x: float, y: float, anchor: str, text: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'


def _ticks(most: float) -> list[float]:
    """Round numbers, from zero to `most` or just beyond."""
    most = most or 1
    power = 10 ** math.floor(math.log10(most / _MOST_TICKS))
    step = next(power * each for each in (1, 2, 5, 10) if power * each * _MOST_TICKS >= most)
    return [step * tick for tick in range(math.ceil(most / step) + 1)]
