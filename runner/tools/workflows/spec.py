from runner.kinds.tool import Tool


class Workflows(Tool):
    """Lists the repo's workflows with their descriptions and inputs. It is called by its name under `tools`."""

    type = "workflows"
    example = "{type: workflows}"
    reads_every_workflow = True
