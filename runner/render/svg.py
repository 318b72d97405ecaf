"""A diagram as an SVG file that needs no script, font or other file."""

import atexit
import gc
import json

from runner.core.errors import Refused
from runner.render.diagram import Diagram
from runner.render.mermaid import as_mermaid

_CONFIG = {
    "look": "classic",
    "theme": "default",
    "themeVariables": {"fontFamily": "arial, sans-serif", "fontSize": "14px"},
    "flowchart": {"wrappingWidth": 260, "padding": 20},
}
# The lines are dark, so the picture brings its own white page. The renderer drops the <b> around a node's name.
_STYLE = "#merman{background-color:#fff}g[data-merman-source-classes~='nodeLabel'] text:first-of-type{font-weight:bold}"


def as_svg(diagram: Diagram) -> str:
    import mmdr

    # A command skips its last collection, and this library would then print all its objects as leaks.
    atexit.unregister(gc.freeze)
    try:
        svg: str = mmdr.render(f"%%{{init: {json.dumps(_CONFIG)}}}%%\n{as_mermaid(diagram)}", backend="merman").svg()
    except ValueError as error:
        if "limit" not in str(error):
            raise
        size = f"{len(diagram.boxes):,} nodes and {len(diagram.arrows):,} edges"
        hint = "Use `--format mermaid`, or move parts of it into workflows that it mounts."
        raise Refused(f"With {size}, this workflow is too large to lay out as SVG.", hint) from error
    return svg.replace("</style>", f"{_STYLE}</style>", 1) + "\n"
