from tests.support.flows import ending, flow, node

BROKEN = """
class Broken(Node):
    type = "broken"

    def run(self, visit):
        return {}["missing"]
"""


def test_a_plugins_node_gets_an_error_port(project, install):
    install(BROKEN, nodes={"broken": "Broken"})
    project.write("cronograph.yaml", {"plugins": ["acme"]})
    sorry = node("output", text="{{ value.node }} {{ value.kind }}")
    project.workflow(flow("q -> a -> out, a.error -> out2", a=node("broken", on_error="route"), out2=sorry))
    assert ending(project.run("hi")) == ("degraded", "a internal")
