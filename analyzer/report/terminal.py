"""The terminal report. A log's text is only ever text: no markup, and no escape reaches the terminal."""

import os
import shutil
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len, chop_cells, set_cell_size
from typer import echo, style

from analyzer.base.text import printable
from analyzer.model.diagnosis import Diagnosis
from analyzer.model.fault import Fault
from analyzer.report.outline import Outline, Row
from analyzer.report.words import Words

if TYPE_CHECKING:
    from analyzer.diagnose.readiness import CheckResult

_LABEL, _WIDEST = 12, 120
_QUOTED_LINES, _CODE_LINES = 2, 14


def _print(*parts: str) -> None:
    """Styles reach only a terminal, unless the usual variables say otherwise. rich's console is slow to import."""
    is_declined = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    echo("".join(parts), color=False if is_declined else bool(os.environ.get("FORCE_COLOR")) or None)


class Terminal:
    def __init__(self, language: str) -> None:
        self.words = Words(language)
        self.width = max(min(shutil.get_terminal_size().columns, _WIDEST), 40)

    def _wrap(self, text: str, width: int) -> list[str]:
        """Chinese has no spaces to break at, so a word longer than the room that is left may be cut."""
        lines = [""]
        for word in text.split(" "):
            line = f"{lines[-1]} {word}" if lines[-1] else word
            if cell_len(line) <= width:
                lines[-1] = line
            elif word.isascii() and len(word) <= width:
                lines.append(word)
            else:
                lines[-1:] = chop_cells(line, width)
        return lines

    def rows(self, rows: Iterable[Row], label_width: int = _LABEL, whole: bool = False) -> None:
        width, blank = self.width - label_width, True
        for row in rows:
            parts = [printable(part.replace("\t", "  ")) for part in row.text.split("\n")]
            split = chop_cells if row.kind == "code" else self._wrap
            lines = [line for part in parts for line in split(part, width)] or [""]
            most = _QUOTED_LINES if row.kind == "quote" else _CODE_LINES if row.kind == "code" and not whole else None
            if most and len(lines) > most:
                kept = lines[:most] if row.kind == "quote" else [*lines[: most // 2], "...", *lines[-most // 2 :]]
                lines = [*kept[:-1], f"{chop_cells(kept[-1], width - 3)[0]}..."] if row.kind == "quote" else kept
            for index, line in enumerate(lines):
                label = set_cell_size("" if index else row.label, label_width)
                _print(style(label, bold=True), style(line.rstrip(), None if row.kind == "text" else "cyan"))
            blank = False
        if not blank:
            _print()

    def banner(self, state: str, rest: str, good: bool) -> None:
        lines = self._wrap(printable(f"{state}  {rest}".strip()), self.width)
        _print(style(state, "green" if good else "red", bold=True), style("\n".join(lines)[len(state) :], bold=True))

    def diagnosis(self, diagnosis: Diagnosis, verbose: bool, report: str) -> None:
        outline = Outline(diagnosis, self.words.language, verbose)
        head = outline.headline()
        rest = (head.where, f"({head.confidence})" if head.confidence else "")
        self.banner(head.state, "  ".join(filter(None, rest)), head.good)
        self.rows(outline.answer())
        self.rows([*outline.argument(), *outline.stacks(), *outline.blind_spots()])
        for finding in diagnosis.faults if verbose else diagnosis.faults[:1]:
            self.rows(outline.fault(finding), whole=verbose)
        self.rows([*(() if verbose else outline.other_faults()), *outline.history()])
        self.rows(outline.performance())
        _print(style(set_cell_size(self.words("Report"), _LABEL), bold=True), printable(report))

    def readiness(self, outcomes: "Sequence[CheckResult]") -> None:
        go = all(outcome.passed for outcome in outcomes)
        self.banner(self.words("GO" if go else "NO-GO"), "", go)
        rows = []
        for outcome in outcomes:
            lines = [
                *outcome.problems,
                *(self.words("not checked: {0}", text) for text in outcome.unchecked),
                *(self.words("note: {0}", text) for text in outcome.notes),
            ]
            if len(lines) > 20:
                lines[20:] = [self.words("and {0} more", len(lines) - 20)]
            mark = "FAIL" if outcome.problems else "?" if outcome.unchecked else "ok" if outcome.asked else "-"
            rows.append(Row(f"{mark:5}{outcome.name.pick(self.words.language)}", "\n".join(lines)))
        self.rows(rows, label_width=29)

    def fault(self, fault: Fault) -> None:
        words, language = self.words, self.words.language
        kind = " / ".join(filter(None, (fault.component, fault.module, fault.role, fault.severity, fault.action)))
        rows = [Row(words("Fault"), f"{fault.code} ({kind})"), Row(words("Why"), fault.what.pick(language))]
        rows += [Row("" if n > 1 else words("Do"), f"{n}. {step.pick(language)}") for n, step in enumerate(fault.do, 1)]
        self.rows([*rows, *([Row(words("Chain"), ", ".join(fault.causes))] if fault.causes else [])])
