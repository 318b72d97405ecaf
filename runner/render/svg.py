"""A diagram as an SVG file that needs no script, font or other file."""

import json
import re

from runner.render.diagram import Diagram
from runner.render.mermaid import as_mermaid

_CONFIG = {
    "look": "classic",
    "theme": "default",
    "themeVariables": {"fontFamily": "arial, sans-serif", "fontSize": "14px"},
    "flowchart": {"wrappingWidth": 260},
}


def as_svg(diagram: Diagram) -> str:
    import mmdr

    svg: str = mmdr.render(f"%%{{init: {json.dumps(_CONFIG)}}}%%\n{as_mermaid(diagram)}", backend="merman").svg()
    # Its lines are dark, so it brings its own white page.
    return re.sub(r'(<svg [^>]*?style=")', r"\1background-color:#fff;", svg, count=1) + "\n"
