"""The kinds that ship with Cronograph, each written as a plugin's entry point is.

The build publishes this table as the package's own entry points. It is read from here at run time because that keeps
its order, and because `importlib.metadata` would add a tenth to the time of a lint.
"""

DEFAULT_PROVIDER = "local"
"""It is used when a repo sets no default model, and is the only one that needs no model's name."""
_OTHER_PROVIDERS = """anthropic_bedrock azure_ai baseten bedrock bedrock_converse bedrock_mantle_anthropic
bedrock_mantle_openai cohere deepseek fireworks google_anthropic_vertex google_genai google_vertexai groq huggingface
ibm litellm meta mistralai nvidia openrouter perplexity together upstage xai"""

BUILTIN: dict[str, dict[str, str]] = {
    "nodes": {
        "input": "runner.nodes.input.spec:Input",
        "fetch": "runner.nodes.fetch.spec:Fetch",
        "rank": "runner.nodes.rank.spec:Rank",
        "summarise": "runner.nodes.summarise.spec:Summarise",
        "agent": "runner.nodes.agent.spec:Agent",
        "router": "runner.nodes.router.spec:Router",
        "switch": "runner.nodes.switch.spec:Switch",
        "grader": "runner.nodes.grader.spec:Grader",
        "approval": "runner.nodes.approval.spec:Approval",
        "guard": "runner.nodes.guard.spec:Guard",
        "memory": "runner.nodes.memory.spec:Memory",
        "supervisor": "runner.nodes.supervisor.spec:Supervisor",
        "map": "runner.nodes.map.spec:Map",
        "planner": "runner.nodes.planner.spec:Planner",
        "join": "runner.nodes.join.spec:Join",
        "brief": "runner.nodes.brief.spec:Brief",
        "workflow": "runner.nodes.workflow.spec:Mount",
        "python": "runner.nodes.python.spec:Python",
        "http": "runner.nodes.http.spec:Http",
        "output": "runner.nodes.output.spec:Output",
    },
    "sources": {
        "feed": "runner.sources.feed.spec:Feed",
        "opml": "runner.sources.opml.spec:Opml",
        "page": "runner.sources.page.spec:Page",
        "json": "runner.sources.json.spec:Json",
        "git": "runner.sources.git.spec:Git",
        "files": "runner.sources.files.spec:Files",
        "runs": "runner.sources.runs.spec:Runs",
        "sql": "runner.sources.sql.spec:Sql",
        "calendar": "runner.sources.calendar.spec:Calendar",
    },
    "tools": {
        "knowledge": "runner.tools.knowledge.spec:Knowledge",
        "sql": "runner.tools.sql.spec:Sql",
        "web_search": "runner.tools.web_search.spec:WebSearch",
        "web_fetch": "runner.tools.web_fetch.spec:WebFetch",
        "youtube_transcript": "runner.tools.youtube_transcript.spec:YoutubeTranscript",
        "workflows": "runner.tools.workflows.spec:Workflows",
        "python": "runner.tools.python.spec:PythonTool",
        "mcp": "runner.tools.mcp.spec:Mcp",
    },
    "targets": {
        "file": "runner.targets.file.spec:File",
        "webhook": "runner.targets.webhook.spec:Webhook",
        "notify": "runner.targets.notify.spec:Notify",
    },
    "providers": {
        "anthropic": "runner.providers.anthropic:Anthropic",
        "openai": "runner.providers.openai:OpenAI",
        "azure_openai": "runner.providers.openai:AzureOpenAI",
        "ollama": "runner.providers.ollama:Ollama",
        "local": "runner.providers.local.provider:Local",
        **{name: f"runner.providers.others:PROVIDERS.{name}" for name in _OTHER_PROVIDERS.split()},
    },
    # A rule of form or wiring may rely on those before it.
    "rules": {
        "syntax": "runner.lint.rules.syntax",
        "duplicate-key": "runner.lint.rules.duplicate_key",
        "limit": "runner.lint.rules.limit",
        "schema": "runner.lint.rules.schema",
        "unknown-node": "runner.lint.rules.unknown_node",
        "unknown-port": "runner.lint.rules.unknown_port",
        "port-type": "runner.lint.rules.port_type",
        "duplicate-edge": "runner.lint.rules.duplicate_edge",
        "port-capacity": "runner.lint.rules.port_capacity",
        "no-start": "runner.lint.rules.no_start",
        "no-output": "runner.lint.rules.no_output",
        "unreachable": "runner.lint.rules.unreachable",
        "dead-end": "runner.lint.rules.dead_end",
        "cycle": "runner.lint.rules.cycle",
        "loop-shape": "runner.lint.rules.loop_shape",
        "fan-out": "runner.lint.rules.fan_out",
        "plugin": "runner.lint.rules.plugin",
        "missing-file": "runner.lint.rules.missing_file",
        "path-escape": "runner.lint.rules.path_escape",
        "unknown-workflow": "runner.lint.rules.unknown_workflow",
        "mount-cycle": "runner.lint.rules.mount_cycle",
        "unknown-model": "runner.lint.rules.unknown_model",
        "unknown-tool": "runner.lint.rules.unknown_tool",
        "template": "runner.lint.rules.template",
        "pattern": "runner.lint.rules.pattern",
        "inputs": "runner.lint.rules.inputs",
        "cron": "runner.lint.rules.cron",
        "trigger": "runner.lint.rules.trigger",
        "timezone": "runner.lint.rules.timezone",
        "secret": "runner.lint.rules.secret",
        "budget": "runner.lint.rules.budget",
        "dst": "runner.lint.rules.dst",
        "day-fields": "runner.lint.rules.day_fields",
        "unused": "runner.lint.rules.unused",
    },
}
