"""`compatible:` against a real llama-server, which is also the oracle for `local:` on the same weights."""

import pytest

from stumper.core.call import CallError, Message, Request
from tests.support.asking import ask_all, question
from tests.support.llama import NAME, SMALL, llama_server

KEY = "dummy-key-for-tests"
CAPITAL = question("What is the capital of France?")
COUNTING = "1, 2, 3, 4,"


@pytest.fixture(scope="module")
def server():
    with llama_server("--api-key", KEY, "--ctx-size", 512) as url:
        yield url


@pytest.fixture
def ask(server, monkeypatch):
    def run(*requests, key=KEY, max_tokens=20, **settings):
        monkeypatch.setenv("LLAMA_TEST_KEY", key)
        reach = {"base_url": server, "api_key_env": "LLAMA_TEST_KEY"}
        return ask_all(f"compatible:{NAME}", requests, temperature=0, max_tokens=max_tokens, **reach, **settings)

    return run


def test_a_chat_gives_its_answer_usage_and_model(ask):
    (reply,) = ask(CAPITAL)
    assert (reply.message.text, reply.stop, reply.served_by) == ("The capital of France is Paris.", "finished", NAME)
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (37, 8)


def test_cached_tokens_are_a_part_of_the_input(ask):
    ask(CAPITAL)
    (again,) = ask(CAPITAL)
    assert 30 < again.usage.cached_tokens <= again.usage.input_tokens == 37


def test_the_token_limit_is_a_length_stop(ask):
    (reply,) = ask(CAPITAL, max_tokens=3)
    assert (reply.message.text, reply.stop, reply.usage.output_tokens) == ("The capital of", "length", 3)


def test_a_stop_string_ends_a_chat(ask):
    (reply,) = ask(Request(CAPITAL.messages, stop=(" is",)))
    assert (reply.message.text, reply.stop) == ("The capital of France", "finished")


def test_completions_continue_the_bare_text(ask):
    stopped, cut = ask(question(COUNTING, " 7"), question(COUNTING), completions=True, max_tokens=9)
    assert (stopped.message.text, stopped.stop) == (" 5, 6,", "finished")
    assert (cut.message.text, cut.stop) == (" 5, 6, 7,", "length")
    assert (cut.usage.input_tokens, cut.usage.output_tokens) == (11, 9)


def test_a_bad_key_stops_the_model_and_is_not_shown(ask):
    (error,) = ask(CAPITAL, key="wrong-key-for-tests")
    assert isinstance(error, CallError)
    assert error.failure == "model"
    assert "wrong-key" not in str(error)


@pytest.mark.parametrize("completions", [False, True])
def test_a_prompt_past_the_window_is_a_context_failure(ask, completions):
    (error,) = ask(question("word " * 600), completions=completions)
    assert isinstance(error, CallError)
    assert error.failure == "context"


def test_the_embedded_model_answers_as_the_server_does(ask):
    shots = (Message("system", "Be brief."), Message("user", "2 + 2?"), Message("assistant", "4"))
    requests = [
        CAPITAL,
        Request(CAPITAL.messages, stop=(" is",)),
        Request((*shots, Message("user", "3 + 5?"))),
        question("What is 4821 + 977? Answer with the number only."),
        question("Repeat this: café 日本 🙂"),
        question("Explain why the sky is blue."),
    ]
    ours, theirs = (
        [(reply.message.text, reply.stop, reply.usage.input_tokens, reply.usage.output_tokens) for reply in replies]
        for replies in (ask_all(f"local:{SMALL}", requests, max_tokens=20), ask(*requests))
    )
    assert ours == theirs
