import re
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from runner.engine.compiler import compile_workflow
from runner.language.repo import Repo
from runner.render import draw
from tests.support import graphs
from tests.support.project import COMMAND

GALLERY = Repo(Path(__file__).parents[2])
BOX = re.compile(r'  (n\d+)[(\[{]+"<b>([^<"]+)</b>((?:<br>[^<>"`%\\&]*)+)"[)\]}]+')
ARROW = re.compile(r'  (n\d+) (-->|-\.->)(?:\|"([^"]+)"\|)? (n\d+)')
HOSTILE = {
    "end": '"]) --> x["',
    "graph": "<script>alert(1)</script>",
    "subgraph": "%% c %%{init: {'theme':'dark'}}%%",
    "style": "`**bold**` ```",
    "class": "a\nb\\nc\r\nend",
    "click": "direction TB",
    "default": "style a fill:#f00;x",
    "o": "fa:fa-user $$x^2$$",
    "x": "#35; &amp; &lt;b&gt; ﬂ°°35¶ß",
    "a--b": "_a_ *b* [l](http://x.example)",
    "n0": "日本語 | {b} ; @{ shape: x }",
}


def unescaped(label):
    return re.sub(r"#(\d+);", lambda match: chr(int(match[1])), label).replace("\u2060", "")


def read(mermaid):
    """Each box's lines by name, and each arrow as (source, first line of its label, target, whether it is dashed)."""
    head, *lines = mermaid.splitlines()
    boxes = [match for line in lines if (match := BOX.fullmatch(line))]
    arrows = [match for line in lines if (match := ARROW.fullmatch(line))]
    assert (head, len(boxes) + len(arrows)) == ("flowchart TD", len(lines))
    names = {box[1]: unescaped(box[2]) for box in boxes}
    return (
        {names[box[1]]: [unescaped(line) for line in box[3].split("<br>")[1:]] for box in boxes},
        [
            (names[a[1]], (a[3] or "").split("<br>")[0].replace("each task", ""), names[a[4]], a[2] != "-->")
            for a in arrows
        ],
    )


def svg_parts(svg):
    """Its text, and how many arrows it has."""
    elements = list(ElementTree.fromstring(svg).iter())
    assert not {element.tag.partition("}")[2] for element in elements} & {"script", "foreignObject", "image", "a"}
    texts = [
        element.text.replace("\u2060", "") for element in elements if element.tag.endswith("}text") and element.text
    ]
    return texts, sum("flowchart-link" in element.get("class", "") for element in elements)


def test_it_shows_ports_loops_tools_skills_and_mounts(project):
    project.workflow("nodes: {q: {type: input}, out: {type: output}}\nedges: [q -> out]", "child")
    project.workflow("""
        tools: {handbook: {type: knowledge, path: docs}}
        nodes:
          draft: {type: agent, tools: [handbook], skills: [tone.md], model: local}
          q: {type: input}
          review: {type: grader, criteria: Good., max_attempts: 2}
          each: {type: map, max_tasks: 5}
          polish: {type: workflow, uses: child, overrides: {out: {text: Hi.}}}
          all: {type: join}
          out: {type: output, deliver: false}
        edges: [q -> draft -> review, review.revise -> draft.feedback, review.pass -> each,
          each -> polish -> all -> out]
    """)
    assert project.cli("graph w").splitlines() == [
        "flowchart TD",
        '  n0(["<b>q</b><br>input"])',
        '  n1["<b>draft</b><br>agent<br>model: local<br>tool: handbook (knowledge)<br>skill: tone.md"]',
        '  n2{{"<b>review</b><br>grader"}}',
        '  n3["<b>each</b><br>map<br>up to 5 tasks"]',
        '  n4[["<b>polish</b><br>workflow<br>uses child<br>overrides out"]]',
        '  n5["<b>all</b><br>join"]',
        '  n6(["<b>out</b><br>output<br>not delivered"])',
        "  n0 --> n1",
        "  n1 --> n2",
        '  n2 -.->|"revise → feedback<br>up to 2 attempts"| n1',
        '  n2 -->|"pass"| n3',
        '  n3 -->|"each task"| n4',
        "  n4 --> n5",
        "  n5 --> n6",
    ]


@pytest.mark.long
@pytest.mark.parametrize("generate", [graphs.drawable, graphs.tangled])
def test_the_drawing_has_exactly_the_edges_of_the_file_and_of_the_compiled_graph(tmp_path, generate):
    drawn = 0
    for seed in range(60 if generate is graphs.drawable else 200):
        repo = graphs.write(files := generate(seed), tmp_path)
        if graphs.errors(repo):
            continue
        drawn += 1
        boxes, arrows = read(draw(workflow := repo.workflow("w")))
        written = Counter()
        for edge in files["w"]["edges"]:
            (source, _, leaves), (target, _, enters) = (end.partition(".") for end in edge.split(" -> "))
            written[source, " → ".join(filter(None, [leaves != "out" and leaves, enters])), target, bool(enters)] += 1
        assert (boxes.keys(), Counter(arrows)) == (files["w"]["nodes"].keys(), written), seed
        compiled = {(name, to) for name, node in compile_workflow(workflow).builder.nodes.items() for to in node.ends}
        assert {(a[0], a[2]) for a in arrows} == {pair for pair in compiled if pair[1] != "__end__"}, seed
        if drawn <= 5:
            assert svg_parts(draw(workflow, "svg"))[1] == len(arrows), seed
    assert drawn > 20


@pytest.mark.parametrize("name", GALLERY.workflow_paths)
def test_the_gallery_is_drawn_whole_in_both_formats(name):
    workflow = GALLERY.workflow(name)
    boxes, arrows = read(draw(workflow))
    compiled = {(edge.source, edge.target) for edge in compile_workflow(workflow).get_graph().edges}
    assert {(a[0], a[2]) for a in arrows} == {pair for pair in compiled if not {"__start__", "__end__"} & {*pair}}
    texts, count = svg_parts(draw(workflow, "svg"))
    assert boxes.keys() <= set(texts)
    assert count == len(arrows) == len(workflow.edges)


def test_any_label_stays_text(project):
    nodes = {name: {"type": "agent", "description": text} for name, text in HOSTILE.items()}
    ends = {"q": {"type": "input"}, "out": {"type": "output", "description": "\x1b[0m\u202e\uffff"}}
    project.workflow({"nodes": nodes | ends, "edges": [" -> ".join(["q", *nodes, "out"])]})
    lines = {name: " ".join(text.split()) for name, text in HOSTILE.items()}
    mermaid = project.cli("graph w")
    assert read(mermaid)[0] == {"q": ["input"], "out": ["output", "�[0m��"]} | {
        n: ["agent", t] for n, t in lines.items()
    }
    assert not re.search(r"direction TB|fa-user.*\$\$|:fa-|:\S*#\w+;", mermaid)
    texts, count = svg_parts(project.cli("graph w --format svg"))
    assert count == len(nodes) + 1
    assert [line for line in lines.values() if line not in " ".join(" ".join(texts).split())] == []


def test_marks_colour_nodes_and_edges_and_are_named(project):
    project.workflow("nodes: {q: {type: input}, a: {type: agent}, out: {type: output}}\nedges: [q -> a -> out]")
    marks = {"nodes": {"q": "ran", "a": "failed"}, "edges": {("q", "out", "a", "in"): "ran"}}
    workflow = Repo(project.root).workflow("w")
    assert draw(workflow, **marks).splitlines()[1:] == [
        '  n0(["<b>q</b><br>input (ran)"])',
        '  n1["<b>a</b><br>agent (failed)"]',
        '  n2(["<b>out</b><br>output"])',
        "  n0 --> n1",
        "  n1 --> n2",
        "  classDef ran fill:#d3f5db,color:#1f2328,stroke:#2da44e,stroke-width:2px",
        "  class n0 ran",
        "  linkStyle 0 stroke:#2da44e,stroke-width:2px",
        "  classDef failed fill:#ffe0de,color:#1f2328,stroke:#e5484d,stroke-width:2px",
        "  class n1 failed",
    ]
    assert "#ffe0de" in draw(workflow, "svg", **marks)


def test_what_cannot_be_drawn_is_refused_with_the_reason(project):
    project.workflow("nodes: {q: {type: input}, out: {type: output}}\nedges: [q -> oot]", "draft")
    assert project.cli("graph draft", code=1) == ""
    assert "workflows/draft.yaml:2:9" in project.said()
    project.cli("graph drift", code=2)
    assert "Did you mean 'draft'?" in project.said()


def test_the_command_prints_the_svg_and_nothing_else(project):
    project.workflow({"nodes": {"q": {"type": "input"}, "out": {"type": "output"}}, "edges": ["q -> out"]})
    done = subprocess.run([COMMAND, "graph", "w", "--format", "svg"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stderr, svg_parts(done.stdout)[1]) == (0, "", 1)


def test_a_graph_too_large_for_svg_is_refused(project):
    nodes = {"q": {"type": "input"}, **{f"a{n}": {"type": "agent"} for n in range(998)}, "out": {"type": "output"}}
    project.workflow({"nodes": nodes, "edges": [" -> ".join(nodes)]})
    assert project.cli("graph w --format svg", code=2) == ""
    assert "With 1,000 nodes and 999 edges, this workflow is too large" in project.said()
