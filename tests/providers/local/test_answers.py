"""What `local:` answers, against a NumPy forward pass over tiny random models."""

import asyncio
import random
from collections import Counter

import numpy as np
import pytest

from stumper.core.call import CallError, Usage
from tests.support.asking import ask_all, opened, question
from tests.support.tiny_model import TinyModel, words

LLAMA3 = {"factor": 8, "low_freq_factor": 1, "high_freq_factor": 4, "original_max_position_embeddings": 64}
BASE_500 = 500.0 ** -(np.arange(4) / 4)
# Of the waves 6, 30, 140 and 664 tokens long, the first stays, the second is blended and the rest are stretched.
BLEND = (64 * BASE_500[1] / (2 * np.pi) - 1) / 3
STRETCHED = BASE_500 * [1, BLEND + (1 - BLEND) / 8, 1 / 8, 1 / 8]
LAYOUTS = {
    "plain": ({"num_key_value_heads": 4}, None),
    "tied, sharded bfloat16": ({"tie_word_embeddings": True, "shards": 3, "stored": "BF16"}, None),
    "float16 with one key head": ({"stored": "F16", "num_key_value_heads": 1}, None),
    "mistral with wide heads": ({"model_type": "mistral", "head_dim": 16}, None),
    "qwen2": ({"model_type": "qwen2", "biased": True, "sliding_window": 4, "use_sliding_window": False}, None),
    "new rope": ({"rope_parameters": {"rope_type": "default", "rope_theta": 500}}, BASE_500),
    "old linear rope": ({"rope_theta": 500, "rope_scaling": {"type": "linear", "factor": 4}}, BASE_500 / 4),
    "old llama3 rope": ({"rope_theta": 500, "rope_scaling": {"rope_type": "llama3", **LLAMA3}}, STRETCHED),
    "new llama3 rope": ({"rope_parameters": {"rope_type": "llama3", "rope_theta": 500, **LLAMA3}}, STRETCHED),
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STUMPER_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def tiny(tmp_path):
    return TinyModel(tmp_path / "tiny")


def complete(model, prompts, *stop, **settings):
    requests = [question(words(prompt).strip(), *stop) for prompt in prompts]
    return ask_all(f"local:{model.folder}", requests, completions=True, **settings)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_batched_replies_are_those_of_a_plain_forward_pass(tmp_path, layout):
    settings, frequencies = LAYOUTS[layout]
    model = TinyModel(tmp_path / "tiny", **settings)
    if frequencies is not None:
        model.frequencies = frequencies
    draw = random.Random(layout)
    short = [draw.choices(range(4, 64), k=length) for length in (0, 0, 1, 1, 2, 5, 20)]
    shared = draw.choices(range(4, 64), k=50)
    prompts = short + [shared + draw.choices(range(4, 64), k=draw.randrange(40)) for _ in range(40)] + [shared] * 2
    for prompt, reply in zip(prompts, complete(model, prompts, max_tokens=8), strict=True):
        assert reply.message.text == words(model.greedy([0, *prompt], 8))
        assert (reply.stop, reply.usage) == ("length", Usage(len(prompt) + 1, 8))


def test_a_chat_goes_through_the_template_with_one_start_token(tiny):
    (reply,) = ask_all(f"local:{tiny.folder}", [question("w5 w6")], max_tokens=6)
    assert reply.message.text == words(tiny.greedy([0, 5, 6, 9], 6)).lstrip()


def test_an_end_token_finishes_a_reply_even_as_its_last_allowed_token(tiny):
    expected = tiny.greedy([0, 7, 8], 4)
    assert expected[3] not in expected[:3]
    tiny.write("generation_config.json", {"eos_token_id": [1, expected[3]]})
    (reply,) = complete(tiny, [[7, 8]], max_tokens=4)
    assert (reply.message.text, reply.stop, reply.usage) == (words(expected[:3]), "finished", Usage(3, 4))


def test_a_stop_string_may_span_tokens(tiny):
    expected = tiny.greedy([0, 7, 8], 5)
    (reply,) = complete(tiny, [[7, 8]], "never", words(expected[3:])[1:])
    assert (reply.message.text, reply.stop, reply.usage) == (words(expected[:3]) + " ", "finished", Usage(3, 5))


def test_the_context_window_cuts_a_reply_and_refuses_only_the_prompt_that_fills_it(tiny):
    fits, fills = complete(tiny, [[5] * 125, [5] * 127])
    assert (fits.stop, fits.raw_stop, fits.usage) == ("length", "context window", Usage(126, 2))
    assert (fills.failure, "128 tokens" in str(fills)) == ("context", True)


@pytest.mark.parametrize(("temperature", "top_p"), [(0.7, None), (1.5, 0.5)])
def test_repeats_are_separate_samples_of_the_right_distribution(tiny, temperature, top_p):
    chances = np.exp(tiny.logits([0, 7, 8]) / temperature)
    chances /= chances.sum()
    chances *= [chances[chances > each].sum() < (top_p or 1) for each in chances]
    replies = complete(tiny, [[7, 8]] * 1500, temperature=temperature, top_p=top_p, max_tokens=1)
    counts = Counter(reply.message.text for reply in replies)
    seen = np.array([counts[words([token]).replace("</s>", "")] for token in range(64)]) / 1500
    assert not seen[chances == 0].any()
    # By the Dvoretzky-Kiefer-Wolfowitz inequality, a right sampler fails once in a million runs.
    assert np.abs(np.cumsum(seen - chances / chances.sum())).max() < 0.07


def test_a_resumed_run_does_not_draw_the_same_samples(tiny):
    first, second = (complete(tiny, [[7]] * 4, temperature=2, max_tokens=30) for _ in range(2))
    assert [reply.message for reply in first] != [reply.message for reply in second]


def test_a_short_reply_leaves_its_batch_and_a_cancelled_call_frees_the_model(tmp_path):
    model = TinyModel(tmp_path / "tiny", max_position_embeddings=10**6)

    async def run():
        async with opened(f"local:{model.folder}", max_tokens=9000) as provider:
            long = asyncio.create_task(provider.complete(question("w5")))
            await provider.complete(question("w5", "w"))
            assert not long.done()
            long.cancel()
        async with opened(f"local:{model.folder}", max_tokens=500_000) as provider:
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(provider.complete(question("w5")), 0.3)
            assert (await asyncio.wait_for(provider.complete(question("w5", "w")), 60)).raw_stop == "stop string"
            endless = asyncio.create_task(provider.complete(question("w5")))
            await asyncio.sleep(0.1)
        with pytest.raises(CallError, match="process ended"):
            await endless

    asyncio.run(run())
