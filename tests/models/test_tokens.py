import hashlib
import json
from pathlib import Path

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from runner.models import tokens
from runner.providers.local.serving import serve
from tests.support.billing import SCRIPTS
from tests.support.models import Answer

ENGLISH = "The council approved a new ferry timetable on Tuesday. Fewer boats will sail in winter, at the same fares."
SAMPLES = {
    "english": ENGLISH,
    "german": "Der Stadtrat hat am Dienstag den neuen Fährplan beschlossen. Im Winter fahren weniger Schiffe.",
    "russian": "Городской совет во вторник утвердил новое расписание паромов.",
    "chinese": "市议会周二通过了新的渡轮时刻表，冬季航班将减少，票价保持不变。",
    "japanese": "市議会は火曜日に新しいフェリーの時刻表を承認しました。",
    "korean": "시의회는 화요일에 새로운 여객선 시간표를 승인했습니다.",
    "emoji": "🚢🌊⚓🧭✅",
    "code": Path(tokens.__file__).read_text(),
    "json": json.dumps({"id": 20280601, "fares": [12.5, 7.25], "open": True}, indent=2),
    "urls": "https://news.example.com/2028/06/ferry-timetable?id=48213&utm_source=rss#comments",
    "hashes": hashlib.sha512(b"ferry").hexdigest(),
}


@pytest.mark.real_model
def test_the_estimate_is_close_to_a_real_tokenizer_or_above_it(tmp_path):
    endpoint = serve("tiny", tmp_path, lambda *_: None)
    with httpx.Client(headers={"Authorization": f"Bearer {endpoint.api_key}"}, trust_env=False) as client:
        url = endpoint.base_url.removesuffix("/v1") + "/tokenize"
        real = {name: len(client.post(url, json={"content": text}).json()["tokens"]) for name, text in SAMPLES.items()}
    ratios = {name: tokens.estimate(text) / real[name] for name, text in SAMPLES.items()}
    assert {name: ratio for name, ratio in ratios.items() if not 0.85 <= ratio <= 2.2} == {}


@given(st.lists(st.tuples(st.text(max_size=20), st.integers(1, 40)), min_size=1, max_size=4), st.integers(1, 600))
@pytest.mark.long
def test_what_is_fitted_is_within_the_limit_and_keeps_each_start(parts, limit):
    messages = [SystemMessage("Be brief."), *(HumanMessage(text * times) for text, times in parts)]
    if (fitted := tokens.fit(messages, (), None, limit)) is None:
        assert limit < 20 * len(messages)
        return
    assert sum(tokens.estimate(message.text) + 8 for message in fitted) <= limit
    assert tokens.at_most(fitted, (), None) <= 4 * limit
    assert fitted[0] == messages[0]
    for old, new in zip(messages, fitted, strict=True):
        assert old.text == new.text or (new.text.endswith("\n[cut]") and old.text.startswith(new.text[:-6]))


@pytest.mark.parametrize("text", [*SAMPLES.values(), *SCRIPTS.values()], ids=[*SAMPLES, *SCRIPTS])
def test_any_text_is_cut_to_four_bytes_a_token_and_ordinary_text_by_the_estimate_alone(text, monkeypatch):
    messages = [SystemMessage("Be brief."), HumanMessage(text * (1 + 9000 // len(text)))]
    fitted = tokens.fit(messages, (), None, 1000)
    assert sum(len(message.text.encode()) + 8 for message in fitted) <= 4000
    monkeypatch.setattr(tokens, "most_input_tokens", lambda limit: 10**9)
    assert (tokens.fit(messages, (), None, 1000) == fitted) == (text != SCRIPTS["densest"])


def test_the_bound_takes_in_ligatures_and_thinking_that_is_sent_back():
    assert tokens.at_most([HumanMessage("\ufdfa")], (), None) == 33 + 8
    usage = {"input_tokens": 1, "output_tokens": 5000, "total_tokens": 5001}
    thought = AIMessage([{"type": "thinking", "thinking": "In short.", "signature": "x"}], usage_metadata=usage)
    assert tokens.at_most([thought, ToolMessage("", tool_call_id="1")], (), None) == 5000 + 2 * 8
    assert tokens.at_most([AIMessage("Yes.", usage_metadata=usage)], (), None) == 4 + 8


def test_the_longest_message_is_cut_first():
    fitted = tokens.fit([HumanMessage(ENGLISH * 50), AIMessage(ENGLISH), HumanMessage("Shorter.")], (), None, 300)
    assert [message.text[-5:] for message in fitted] == ["[cut]", "ares.", "rter."]


def test_long_input_is_cut_with_a_warning_but_instructions_never_are(project, model):
    project.workflow("""
        model: openai:m
        nodes: {q: {type: input}, a: {type: agent, instructions: Be brief., max_input_tokens: 100}, out: {type: output}}
        edges: [q -> a -> out]
    """)
    model.answer = lambda prompt: Answer(usage=(90, 5))
    warning = {"node": "a", "message": "The input was cut to fit 100 tokens. Raise `max_input_tokens`."}
    assert project.run(ENGLISH * 50)["warnings"] == [warning]
    system, user = (message["content"] for message in model.requests[0]["messages"])
    assert (system, user[: len(ENGLISH)], len(user) < 400) == ("Be brief.", ENGLISH, True)

    project.edit("workflows/w.yaml", "Be brief.", "Be brief. " * 100)
    assert "leave no room for input" in project.run("Hello", code=1)["error"]["message"]
    assert len(model.requests) == 1
