import json
import subprocess
import sys

from tests.support.programs import untraced
from tests.support.providers import KEY, WIRES, endpoint

PROGRAM = """
import asyncio, json, os, sys, threading

models = json.loads(sys.argv[1])
ours = {int(settings["api_base"].split(":")[2].split("/")[0]) for settings in models}
seen = {"strays": [], "imported_on_loop": None}

def watch(event, arguments):
    if event == "import" and arguments[0] == "litellm":
        seen["imported_on_loop"] = threading.current_thread() is threading.main_thread()
    if event in ("socket.getaddrinfo", "socket.connect"):
        host, port = arguments[:2] if event == "socket.getaddrinfo" else arguments[1][:2]
        if host != "127.0.0.1" or port not in ours:
            seen["strays"].append(host)
            raise ConnectionRefusedError

sys.addaudithook(watch)
from assay_orchestrator.model import Model, probe
from assay_runtime.settings.model import ModelSettings

async def main():
    for settings in models:
        model = Model(ModelSettings(**settings))
        seen.setdefault("imported_early", "litellm" in sys.modules)
        reply = await model.complete(probe.MESSAGES, [probe.TOOL], seconds=150, max_tokens=10**6, on_retry=None)
        assert reply.calls
        failure = await model.complete(probe.MESSAGES, [], seconds=150, max_tokens=10**6, on_retry=None)
        assert failure.reason
        await model.aclose()

asyncio.run(main())
print(json.dumps({**seen, "dotenv": "FROM_DOTENV" in os.environ}))
"""


def test_litellm_is_loaded_late_and_stays_offline_and_quiet(tmp_path):
    (tmp_path / ".env").write_text("FROM_DOTENV=1\n")
    wires = {f"/{kind.__name__}": kind([[("record_order", {})]]) for kind in WIRES}

    def respond(request):
        _, name, path = request.path.split("/", 2)
        request.path = f"/{path}"
        return wires[f"/{name}"](request) if "tools" in request.body else (400, {"error": {"message": "No."}}, {})

    keys = {wire.variable: KEY for wire in wires.values() if wire.variable}
    with endpoint(respond) as server:
        models = json.dumps([wire.settings(server.url + prefix) for prefix, wire in wires.items()])
        done = subprocess.run(
            [sys.executable, "-c", PROGRAM, models],
            cwd=tmp_path,
            env=untraced(**keys, LITELLM_MODE="DEV", LITELLM_OFFLINE_MODE="false"),
            capture_output=True,
            text=True,
        )
    assert done.stderr == ""
    assert json.loads(done.stdout) == {
        "strays": [],
        "imported_on_loop": False,
        "imported_early": False,
        "dotenv": False,
    }
