from runner.kinds.tool import Tool


class Workflows(Tool):
    """Lets the model list the repo's workflows, with their descriptions and inputs.

    The model calls the tool by its name, with no arguments. It cannot run a workflow.
    """

    type = "workflows"
    example = "{type: workflows}"
    reads_every_workflow = True
