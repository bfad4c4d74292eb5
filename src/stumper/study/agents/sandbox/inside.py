"""Runs inside the sandbox, on any Python 3.8 or later: sets the limits, then runs the code on standard input."""

import ast
import builtins
import json
import linecache
import os
import resource
import signal
import sys
import traceback
import types


def confine(seconds: float, memory: int, processes: int, user: int, path: "list[str]") -> None:
    if user:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    limits = {"AS": memory, "FSIZE": memory, "CPU": int(seconds) + 2, "NOFILE": 256, "CORE": 0}
    for name, wanted in {**limits, **({"NPROC": processes} if processes else {})}.items():
        kind = getattr(resource, f"RLIMIT_{name}")
        most = resource.getrlimit(kind)[1]
        limit = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        resource.setrlimit(kind, (limit, limit))
    # A container outlives the launcher that is killed, so it must also end by itself.
    signal.signal(signal.SIGALRM, lambda *_: os._exit(1))
    signal.alarm(int(seconds) + 2)
    os.environ.clear()
    os.environ.update(HOME="/tmp", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    sys.path += path


def run(code: str) -> None:
    """As a notebook would: the value of a last expression is printed."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    getattr(sys, "set_int_max_str_digits", int)(0)
    linecache.cache["<code>"] = (len(code), None, code.splitlines(keepends=True), "<code>")
    try:
        body = ast.parse(code, "<code>").body
        last = [body.pop()] if body and isinstance(body[-1], ast.Expr) else []
        exec(compile(ast.Module(body, []), "<code>", "exec"), vars(main))  # noqa: S102
        exec(compile(ast.Interactive(last), "<code>", "single"), vars(main))  # noqa: S102
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != "<code>":
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames, limit=-8)
        sys.exit(1)


if __name__ == "__main__":
    launcher = sys.modules["__main__"]  # Kept, so that its names outlive its place in sys.modules.
    ready, settings = sys.argv.pop(1), json.loads(sys.argv.pop(1))
    confine(**settings)
    source = sys.stdin.buffer.read().decode()
    os.dup2(1, 2)
    print(ready, flush=True)
    run(source)
