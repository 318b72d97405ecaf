"""A diagram as an SVG file that needs no script, font or other file."""

import json

from runner.render.diagram import Diagram
from runner.render.mermaid import as_mermaid

_CONFIG = {
    "look": "classic",
    "theme": "default",
    "themeVariables": {"fontFamily": "arial, sans-serif", "fontSize": "14px"},
    "flowchart": {"wrappingWidth": 260, "padding": 20},
}
# The lines are dark, so the picture brings its own white page. The renderer drops the <b> around a node's name.
_STYLE = "#merman{background-color:#fff}#merman g.nodeLabel text:first-of-type{font-weight:bold}"


def as_svg(diagram: Diagram) -> str:
    import mmdr

    svg: str = mmdr.render(f"%%{{init: {json.dumps(_CONFIG)}}}%%\n{as_mermaid(diagram)}", backend="merman").svg()
    return svg.replace("</style>", f"{_STYLE}</style>", 1) + "\n"
