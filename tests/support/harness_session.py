"""Runs an evaluation harness's real command against a scripted server. Start it through `isolated`.

The plan gives the command, with {url} for the server's address, and for a piece of each first prompt, the replies.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.loopback import Answer, Call, Loopback


def main(plan):
    def script(call):
        users = [message for message in call.messages if message["role"] == "user"]
        opening = Call("", {}, {"messages": users[:1]}).prompt
        replies = next(replies for piece, replies in plan["replies"] if piece in opening)
        reply = replies[min(len(users), len(replies)) - 1]
        return Answer(reply) if isinstance(reply, str) else Answer(**reply)

    with Loopback(script) as server:
        command = [part.replace("{url}", server.url) for part in plan["command"]]
        subprocess.run(command, env=os.environ | {"LOOPBACK_API_KEY": "dummy"}, stdout=sys.stderr, check=True)
    print(json.dumps([call.body for call in server.calls]))


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()))
