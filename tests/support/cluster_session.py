"""A real Dask scheduler and two workers, and commands run against them. Start it through `isolated`."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

ADDRESS = "tcp://127.0.0.1:8786"
QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# The real command, noting every address that it connects or binds a socket to.
AUDITED = """
import sys
log = open("sockets.txt", "a", buffering=1)
sys.addaudithook(lambda event, given: event in ("socket.connect", "socket.bind") and print(given[1], file=log))
from stumper.cli.main import main
main()
"""


def start(*arguments):
    variables = os.environ | {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"}
    with Path("dask.log").open("a") as log:
        return subprocess.Popen([sys.executable, "-m", *arguments], stdout=log, stderr=log, env=variables)


def stumper(*arguments):
    command = [sys.executable, "-c", AUDITED, *arguments, "--cluster", ADDRESS]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")


def ended(process, first=""):
    return {"out": first + process.stdout.read(), "err": process.stderr.read(), "status": process.wait()}


def main(commands):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    scheduler = start("distributed.cli.dask_scheduler", "--port", "8786", *QUIET)
    worker = ["distributed.cli.dask_worker", ADDRESS, "--nthreads", "2", "--no-nanny", *QUIET]
    workers = [start(*worker) for _ in range(2)]
    while Path("dask.log").read_text().count("Registered to") < 2:
        assert all(each.poll() is None for each in [scheduler, *workers]), Path("dask.log").read_text()
        time.sleep(0.1)
    found = {name: ended(stumper(*commands[name])) for name in ("grade", "solve", "bad row")}

    job = stumper(*commands["generate"])
    first = "".join(job.stdout.readline() for _ in range(50))
    assert job.poll() is None
    workers[0].kill()
    found["generate"] = ended(job, first)

    job = stumper(*commands["endless"])
    job.stdout.readline()
    scheduler.kill()
    found["endless"] = ended(job) | {"out": ""}
    print(json.dumps(found))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
