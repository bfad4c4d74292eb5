import time

import pytest

from stumper.core.call import Message, Request, Usage
from stumper.providers.hosted import batches
from tests.support.loopback import Answer, Fault, Loopback, Raw
from tests.support.loopback_client import KEY, use

both_apis = pytest.mark.parametrize("kind", ["openai", "anthropic"])
PLAYED = {
    "good": Answer("4\u2028!", thinking="Hm.", usage=(7, 3)),
    "cut": Answer("So", finish="length"),
    "blocked": Fault(400, message="Blocked by content filtering policy"),
    "long": Fault(400, message="prompt is too long"),
    "broken": Fault(500, message=KEY),
    "odd": Answer("4", finish="unheard_of"),
    "expired": Fault(drop=True),
}
REQUESTS = {name: Request((Message("user", name),)) for name in PLAYED}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(batches, "SETTLE_SECONDS", 0)
    with Loopback(lambda call: PLAYED[call.prompt]) as made:
        yield made


@pytest.fixture
def do(kind, server):
    """Each step has a provider of its own, as after a resume."""
    return lambda step, *given: use(kind, server.url, lambda made: getattr(made, step)(*given), batch=True)


@both_apis
def test_each_request_gets_its_own_result(server, do):
    server.hold_batches = True
    batch = do("submit", "token", REQUESTS)
    assert do("collect", batch) is None
    server.hold_batches = False
    results = do("collect", batch)
    assert {name: getattr(each, "stop", None) or each.failure for name, each in results.items()} == {
        "good": "finished",
        "cut": "length",
        "blocked": "refused",
        "long": "context",
        "broken": "transient",
        "odd": "transient",
    }
    good = results["good"]
    assert (good.message.text, good.message.thinking, good.usage) == ("4\u2028!", "Hm.", Usage(7, 3))
    assert KEY not in str(results["broken"])
    assert not any("stream" in call.body for call in server.calls)


@both_apis
def test_a_batch_whose_answer_was_lost_is_found_among_its_twins(server, do):
    since = time.time()
    do("submit", "an earlier try", REQUESTS)
    server.submit_faults.append(Fault(drop=True))
    lost = do("submit", "ours", REQUESTS)
    assert (lost.failure, lost.billed) == ("transient", True)
    for other in range(3):
        do("submit", f"other {other}", REQUESTS)
    assert do("recover", "ours", list(REQUESTS), since) == server.batches[1].id
    assert do("recover", "never sent", list(REQUESTS), since) is None
    assert len(server.batches) == 5


@both_apis
def test_a_batch_is_found_when_this_machines_clock_runs_ahead(server, do, monkeypatch):
    batch = do("submit", "ours", REQUESTS)
    monkeypatch.setattr(batches, "time", type("Clock", (), {"time": lambda: time.time() + 7200}))
    assert do("recover", "ours", list(REQUESTS), time.time() + 7200) == batch


@pytest.mark.parametrize("kind", ["anthropic"])
def test_a_running_batch_of_the_same_size_is_neither_claimed_nor_ruled_out(server, do):
    server.hold_batches = True
    do("submit", "whose?", REQUESTS)
    assert do("recover", "ours", list(REQUESTS), time.time()).failure == "transient"
    assert do("recover", "ours", ["good"], time.time()) is None
    server.batches[0].created -= 3600
    assert do("recover", "ours", list(REQUESTS), time.time()) is None


@both_apis
@pytest.mark.parametrize(
    ("status", "failure", "may_exist"), [(401, "model", False), (429, "transient", False), (500, "transient", True)]
)
def test_a_failed_submission_says_whether_the_batch_may_exist(server, do, status, failure, may_exist):
    server.submit_faults.append(Fault(status))
    failed = do("submit", "token", REQUESTS)
    assert (failed.failure, failed.billed, server.batches) == (failure, may_exist, [])


@pytest.mark.parametrize("kind", ["openai"])
@pytest.mark.parametrize(("code", "failure"), [("model_not_found", "model"), ("token_limit_exceeded", "transient")])
def test_a_batch_rejected_whole_fails_each_request(server, do, code, failure):
    batch = do("submit", "token", REQUESTS)
    server.batches[0].error = {"code": code, "message": "No."}
    assert {name: (each.failure, each.billed) for name, each in do("collect", batch).items()} == dict.fromkeys(
        REQUESTS, (failure, False)
    )


@both_apis
def test_a_batch_that_the_key_cannot_see_is_an_error_not_an_empty_result(do):
    failed = do("collect", "batch_of_another_project")
    assert failed.failure == "model"
    assert "key" in str(failed)


def divert_downloads(server, change):
    respond = server.respond

    def diverted(method, path, headers, content):
        raw = respond(method, path, headers, content)
        return change(raw, path) if path.endswith(("/results", "/content")) else raw

    server.respond = diverted


@both_apis
def test_a_cut_download_gives_no_results_rather_than_some(server, do):
    batch = do("submit", "token", REQUESTS)
    divert_downloads(server, lambda raw, path: Raw([raw.pieces[0].splitlines(keepends=True)[0]], drop=True))
    assert do("collect", batch).failure == "transient"


@both_apis
def test_results_kept_on_another_host_are_fetched_without_the_key(server, do):
    batch, files, seen = do("submit", "token", REQUESTS), {}, []
    with Loopback(None) as storage:
        storage.respond = lambda method, path, headers, content: seen.append(headers) or files[path]

        def moved(raw, path):
            files[f"/v1{path}?signed=a%2Fb"] = raw
            return Raw([], status=302, headers={"location": f"{storage.url}{path}?signed=a%2Fb"})

        divert_downloads(server, moved)
        assert do("collect", batch)["good"].stop == "finished"
    assert KEY not in repr(seen)
