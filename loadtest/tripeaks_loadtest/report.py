"""Our part of locust's HTML report: the verdict, and the server's cost against its players."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape

from tripeaks_loadtest.readings import Level, Reading, levels, summary

Figure = Callable[[Level], float]

_ROOT = re.compile(r"""(?<=<body>)\s*<div id="root">""")
_WIDTH, _HEIGHT = 360, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 340, 12, 188
_COLOURS = {"Gateways": "#2f7ed8", "Redis": "#d9640a"}
_MOST_TICKS = 5
_STYLE = """
#tripeaks { max-width: 1200px; margin: 0 auto; padding: 24px; font-family: system-ui, sans-serif }
#tripeaks h1 { font-size: 1.4rem; overflow-wrap: anywhere }
#tripeaks .charts { display: flex; flex-wrap: wrap; gap: 16px; margin-top: 24px }
#tripeaks figure { flex: 1 1 300px; max-width: 480px; margin: 0 }
#tripeaks figcaption b { margin-right: 8px }
#tripeaks text { fill: currentColor; font-size: 12px }
#tripeaks line { stroke: currentColor; opacity: 0.2 }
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


def with_findings(page: str, verdict: str, readings: Sequence[Reading]) -> str:
    """Locust's page, with our section at its top."""
    section = f"<style>{_STYLE}</style><h1>{escape(verdict)}</h1>{_costs(readings)}"
    # Locust's scripts hold tags as text, so the body is known by the element that it starts with.
    return _ROOT.sub(lambda root: f'<section id="tripeaks">{section}</section>{root[0]}', page, 1)


def _costs(readings: Sequence[Reading]) -> str:
    if not (found := levels(readings)):
        return "<p>The server's CPU and memory were not read: see <code>--metrics-url</code>.</p>"
    cpu: dict[str, Figure] = {"Gateways": lambda level: 100 * level.cpu}
    sizes = [_chart("Memory, MB", found, {"Gateways": lambda level: level.memory_mb})]
    if found[-1].redis_mb:
        cpu["Redis"] = lambda level: 100 * level.redis_cpu
        sizes.append(_chart("Size, MB", found, {"Redis": lambda level: level.redis_mb}))
    charts = _chart("CPU, % of a core", found, cpu) + "".join(sizes)
    return f'<p>{summary(readings)}.</p><div class="charts">{charts}</div>{_table(found)}'


def _table(found: Sequence[Level]) -> str:
    heads = "".join(f"<th>{name}</th>" for name in _COLUMNS)
    rows = ("".join(f"<td>{cell(level)}</td>" for cell in _COLUMNS.values()) for level in found)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="table"><table><tr>{heads}</tr>{body}</table></div>'


def _chart(title: str, found: Sequence[Level], lines: Mapping[str, Figure]) -> str:
    across = _ticks(max(found[-1].players, _MOST_TICKS))
    up = _ticks(max(figure(level) for figure in lines.values() for level in found))

    def x(players: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * players / across[-1], 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * value / up[-1], 1)

    marks = [_label(x(across[-1] / 2), _HEIGHT - 4, "middle", "players")]
    marks += (_label(x(tick), _BOTTOM + 18, "middle", f"{tick:,g}") for tick in across)
    for tick in up:
        marks.append(f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{y(tick)}" y2="{y(tick)}"/>')
        marks.append(_label(_LEFT - 6, y(tick) + 4, "end", f"{tick:,g}"))
    legend = ""
    for name, figure in lines.items():
        colour = _COLOURS[name]
        points = [(x(level.players), y(figure(level))) for level in found]
        path = " ".join(f"{left},{top}" for left, top in points)
        marks.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        marks += (f'<circle cx="{left}" cy="{top}" r="3" fill="{colour}"/>' for left, top in points)
        legend += f' <span style="color: {colour}">●</span> {name}'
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
