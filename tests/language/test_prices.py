from datetime import UTC, datetime

import pytest

from runner.language.prices import Model, Usage, cost, highest_cost

AT = datetime(2026, 1, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("model", "usd"),
    [
        (Model("anthropic", "claude-haiku-4-5"), 0.0035),
        (Model("anthropic", "claude-haiku-4-5", price=(2, 4)), 0.004),
        (Model("local", ""), 0),
        (Model("ollama", "gpt-4o"), 0),
        (Model("ollama", "llama3", price=(1, 0)), 0.001),
        (Model("openai", "own", price=(0, 0)), 0),
        (Model("openai", "no-such-model"), None),
        (Model("openai", "claude-haiku-4-5"), None),
        (Model("huggingface", "gpt-4o"), None),
    ],
)
def test_a_call_is_priced_by_its_own_provider(model, usd):
    assert cost(model, Usage(1000, 500), AT) == pytest.approx(usd)
    assert (highest_cost(model, 1000, 500) is None) == (usd is None)


def test_a_long_prompt_is_priced_at_its_own_tier():
    model = Model("google_genai", "gemini-2.5-pro")
    assert [cost(model, Usage(tokens), AT) for tokens in (100_000, 300_000)] == pytest.approx([0.125, 0.75])


def test_counts_that_contradict_each_other_have_no_price():
    assert cost(Model("openai", "gpt-5-mini"), Usage(10, 5, cached_tokens=50), AT) is None
