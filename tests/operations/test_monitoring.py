"""The dashboard and the alert rules in deploy/, checked by promtool and against a real gateway."""

import json
import re
import subprocess

from tests.operations.programs import ROOT, program
from tests.operations.scraping import Metrics

RULES = ROOT / "deploy/alerts.yml"
CASES = ROOT / "tests/operations/alerts_test.yml"


def promtool(*arguments):
    done = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def dashboard_queries():
    """With Grafana's own variables filled in."""
    panels = json.loads((ROOT / "deploy/grafana-dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    return [re.sub(r"\$__(rate_interval|range)\b", "5m", query) for query in queries]


def test_prometheus_accepts_its_files():
    promtool("check", "config", ROOT / "deploy/prometheus.yml")
    promtool("check", "rules", "--lint-fatal", RULES)


def test_each_alert_fires_and_stays_quiet_and_is_in_the_manual():
    promtool("test", "rules", CASES)
    alerts = set(re.findall(r"- alert: (\w+)", RULES.read_text()))
    for file in (CASES, ROOT / "docs/operations.md"):
        assert set(re.findall(r'["`](Tripeaks[A-Z]\w+)', file.read_text("utf-8"))) == alerts


def test_the_dashboard_s_queries_parse(tmp_path):
    rules = [{"record": f"query_{n}", "expr": each} for n, each in enumerate(dashboard_queries())]
    (tmp_path / "rules").write_text(json.dumps({"groups": [{"name": "all", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules")


def test_every_metric_and_label_that_they_name_is_served(launch, redis):
    samples = Metrics.of(launch("--redis-url", redis.url, "--metrics-port", 0)).samples()
    served = [(each.name, each.labels | {"job": "tripeaks"}) for each in samples]
    served.append(("up", {"job": "tripeaks"}))
    text = "\n".join([*dashboard_queries(), RULES.read_text()])
    selectors = re.findall(r"(\w+)\{(.*?)\}", text)
    assert selectors
    for metric, matchers in selectors:
        wanted = dict(re.findall(r'(\w+)="(.*?)"', matchers)).items()
        assert any(name == metric and wanted <= labels.items() for name, labels in served), metric
    # One with no labels would escape the check above, and match other jobs too.
    assert re.findall(r"\b(?:tripeaks|process)_\w+\b(?!\{)", text) == []
    grouped_by = set(re.findall(r" by \((\w+)\)", text))
    assert grouped_by <= {"instance", *(label for _, labels in served for label in labels)}
