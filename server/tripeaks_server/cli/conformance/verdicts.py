"""Running a check, and putting its outcome into words."""

import textwrap
from dataclasses import dataclass

import click

from tripeaks_server.cli.conformance.checks import CHECKS, Check
from tripeaks_server.cli.conformance.gateway import Gateway
from tripeaks_server.cli.conformance.program import printable
from tripeaks_server.cli.conformance.trial import Trial
from tripeaks_server.cli.conformance.witness import Fault

_INDENT = " " * 6


@dataclass(frozen=True)
class Verdict:
    """How a client did in one check. As text, it is the report."""

    check: Check
    fault: Fault | None
    output: list[str]

    def __str__(self) -> str:
        mark = click.style("FAIL", fg="red") if self.fault else click.style("pass", fg="green")
        lines = [f"{mark}  {self.check.name:{max(map(len, CHECKS))}}  {self.check.proves}"]
        if self.fault:
            lines.append(_paragraph(self.fault.what))
            if self.check.last_refusal:
                lines.append(_paragraph(f"The last refusal was {self.check.last_refusal}"))
            lines.append(_paragraph(f"To mend it: {self.fault.mend or self.check.mend}"))
            lines.append(_paragraph("Its last output:" if self.output else "It printed nothing."))
            lines += [f"{_INDENT}| {line}" for line in self.output]
        return "\n".join(lines)


def run_check(name: str, gateway: Gateway, command: tuple[str, ...], timeout_s: float) -> Verdict:
    check = CHECKS[name]()
    fault = None
    with Trial(gateway, check, check.stage, command, timeout_s) as trial:
        try:
            check.judge(trial)
        except Fault as error:
            fault = error
    return Verdict(check, fault, trial.program.last_output())


def _paragraph(text: str) -> str:
    return textwrap.fill(printable(text), 80, initial_indent=_INDENT, subsequent_indent=_INDENT)
