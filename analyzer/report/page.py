"""report.html: one file, with no script and nothing to fetch."""

from pathlib import Path

from analyzer.diagnosis import CardState, Diagnosis
from analyzer.evidence.files import printable
from analyzer.report import drawings, words
from analyzer.report.outline import Outline
from analyzer.version import VERSION

_ORDER = [CardState.CULPRIT, CardState.NOT_SEEN, CardState.VICTIM, CardState.HEALTHY]
# Above this the map drops the nodes' names, except the culprits'.
_NAMED_NODES = 128


def render(diagnosis: Diagnosis, language: str) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    outline = Outline(diagnosis, language, verbose=len(diagnosis.nodes) <= _NAMED_NODES)
    nodes = [node for node in diagnosis.nodes if node.cards or node.failure]
    nodes.sort(key=lambda node: (CardState.CULPRIT not in node.cards.values(), not node.failure))
    return environment.get_template("page.html").render(
        diagnosis=diagnosis,
        outline=outline,
        head=outline.headline(),
        say=outline.words,
        language=language,
        nodes=nodes,
        states=_ORDER,
        dense=len(nodes) > _NAMED_NODES,
        timeline=drawings.timeline(diagnosis),
        charts=[drawings.chart(plot) for plot in diagnosis.slowdown.plots] if diagnosis.slowdown else [],
        drawings=drawings,
        words=words,
        version=VERSION,
    )
