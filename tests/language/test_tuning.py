import pytest

from runner.core.errors import RunError
from runner.language.model_options import option_faults
from runner.language.prices import Model
from runner.language.tuning import tuning_of
from runner.models import clients


def gemini(**config):
    return {"generationConfig": {"thinkingConfig": config}}


def budget(tokens):
    return {"thinking": {"type": "enabled", "budget_tokens": tokens}}


ADAPTIVE = {"thinking": {"type": "adaptive"}, "output_config": {"effort": "medium"}}
NOVA = {"reasoningConfig": {"type": "enabled", "maxReasoningEffort": "medium"}}


@pytest.mark.parametrize(
    ("model", "level", "sent", "warns"),
    [
        ("anthropic:claude-haiku-4-5", "medium", budget(1316), False),
        ("anthropic:claude-sonnet-4-20250514", "high", budget(1609), False),
        ("anthropic:claude-haiku-4-5", "off", {"thinking": {"type": "disabled"}}, False),
        ("anthropic:claude-opus-4-7", "medium", ADAPTIVE, False),
        ("anthropic:claude-opus-5-5", "off", {"output_config": {"effort": "low"}}, True),
        ("anthropic:claude-3-5-haiku-latest", "low", {}, True),
        ("openai:gpt-4o-mini", "off", {}, False),
        ("openai:gpt-5-mini", "off", {"reasoning_effort": "minimal"}, False),
        ("openai:o4-mini", "off", {"reasoning_effort": "low"}, True),
        ("ollama:qwen3", "off", {"reasoning_effort": "none"}, False),
        ("google_genai:gemini-2.5-flash-lite", "off", gemini(thinkingBudget=0), False),
        ("google_genai:gemini-3.1-pro-preview", "off", gemini(thinkingLevel="LOW"), True),
        ("bedrock:us.amazon.nova-2-lite-v1:0", "high", NOVA, True),
        ("openrouter:qwen/qwen3", "off", {"reasoning": {"effort": "none"}}, False),
        ("groq:any", "low", {}, True),
        ("local:tiny", "off", {}, False),
        ("local:tiny", "high", {}, True),
    ],
)
def test_a_level_becomes_the_models_own_control(model, level, sent, warns):
    tuning = tuning_of(Model(*model.split(":", 1)), level, None, 2000)
    assert (tuning.thinking, bool(tuning.notes)) == (sent, warns)


@pytest.mark.parametrize(
    "name",
    """max_tokens maxTokens MAX-TOKENS max_completion_tokens maxOutputTokens max_new_tokens max_gen_len maxTokenCount
    num_predict n_predict max_tokens_to_sample n best_of candidateCount thinking thinkingBudget budget_tokens
    reasoning_effort service_tier serviceTier speed model models route extra_body extra_headers tools plugins
    web_search_options prediction cache_control stream""".split(),  # noqa: SIM905
)
def test_an_option_that_could_raise_the_bill_is_refused_at_any_depth(name):
    assert [at for at, _, _ in option_faults({name: 9})] == [(name,)]
    assert [at for at, _, _ in option_faults({"a": [{"b": {name: "priority"}}]})] == [("a", 0, "b", name)]


def test_other_options_pass():
    options = {"top_p": 0.5, "min_p": 0.1, "seed": 1, "service_tier": "flex", "metadata": {"model": "ours"}}
    assert not list(option_faults(options | {"provider": {"order": ["one"], "allow_fallbacks": False}}))


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ({"generationConfig": {"maxOutputTokens": 9}}, ["model-options"]),
        ({"service_tier": "${TIER}"}, ["model-options"]),
        ({"gateway": {"api_key": "hunter2-hunter2"}}, ["secret"]),
        ({"callback": "https://me:hunter2@example.com"}, ["secret"]),
        ({"gateway": {"api_key": "${KEY}"}, "prompt_cache_key": "brief"}, []),
    ],
)
def test_lint_checks_options(project, options, rules):
    project.write("cronograph.yaml", {"models": {"default": {"model": "openai:m", "options": options}}})
    assert [rule for _, _, rule in project.findings()] == rules


def test_a_call_refuses_them_too():
    with pytest.raises(RunError, match="several replies"):
        clients.access(Model("openai", "m", options='{"n": 5}'))
