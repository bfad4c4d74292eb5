"""`local:` on addition, beside llama-server on the same weights, and beside an unbatched run.

python -m benchmarks.bench_local [ITEMS_FOR_EACH_SIZE] [HUB_NAME]
"""

import asyncio
import os
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from stumper.core.call import Message, Request
from stumper.core.model import Model
from stumper.core.rng import Rng
from stumper.providers.local import DEFAULT_MODEL, Local
from tests.support.llama import llama_server, post

QUESTION = "What is {} + {}? Answer with the number only."
DIGITS = (1, 2, 4, 6, 8)
MAX_TOKENS = 40
NAME = DEFAULT_MODEL.removeprefix("local:")


def through_local(name, questions, at_once=Local.concurrency):
    async def run():
        provider = Local(Model(id=f"local:{name}", max_tokens=MAX_TOKENS), Path())
        gate = asyncio.Semaphore(at_once)

        async def ask(question):
            async with gate:
                return (await provider.complete(Request((Message("user", question),)))).message.text

        await provider.open(lambda *_: None)
        try:
            began = time.perf_counter()
            return await asyncio.gather(*map(ask, questions)), time.perf_counter() - began
        finally:
            await provider.close()

    return asyncio.run(run())


def through_llama(name, questions):
    def ask(question):
        body = {"messages": [{"role": "user", "content": question}], "temperature": 0, "max_tokens": MAX_TOKENS}
        return post(url, "/chat/completions", **body)["choices"][0]["message"]["content"]

    exact = ("--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off")
    threads = min(4, os.cpu_count())
    with (
        llama_server(
            "--parallel", 16, "--ctx-size", 4096, "--poll", 0, "--threads", threads, *exact, model=name
        ) as url,
        ThreadPoolExecutor(16) as pool,
    ):
        began = time.perf_counter()
        return list(pool.map(ask, questions)), time.perf_counter() - began


def main(count=50, name=NAME):
    rng = Rng("bench_local")
    sums = [
        (size, *(rng.between(10 ** (size - 1), 10**size - 1) for _ in "ab"))
        for _ in range(int(count))
        for size in DIGITS
    ]
    questions = [QUESTION.format(a, b) for _, a, b in sums]
    runs = {
        "local:": lambda: through_local(name, questions),
        "llama-server": lambda: through_llama(name, questions),
        "one at a time": lambda: through_local(name, questions[:10], 1),
    }
    ours = None
    for label, run in runs.items():
        replies, seconds = run()
        each = seconds / len(replies)
        ours = ours or (replies, each)
        same = sum(mine == theirs for mine, theirs in zip(ours[0], replies, strict=False))
        right = {size: [] for size in DIGITS}
        for (size, a, b), reply in zip(sums, replies, strict=False):
            right[size].append(re.findall(r"\d+", reply.replace(",", ""))[-1:] == [str(a + b)])
        curve = ", ".join(f"{sum(marks) / len(marks):.0%}" for marks in right.values())
        print(
            f"{label:14} {each:.2f} s an item ({each / ours[1]:.2f} of ours); same text as ours {same}/{len(replies)};"
            f" right at {DIGITS} digits: {curve}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
