"""The standard run's model, over HTTP at little cost: python -m tests.bench.endpoint PORT SECONDS_A_TURN"""

import asyncio
import sys

import uvloop
from aiohttp import web

from tests.bench.standard import reply


async def complete(request):
    choice = {"index": 0, "message": reply((await request.json())["messages"]), "finish_reason": "tool_calls"}
    usage = {"prompt_tokens": 900, "completion_tokens": 40, "total_tokens": 940}
    await asyncio.sleep(float(sys.argv[2]))
    return web.json_response(
        {"id": "x", "object": "chat.completion", "model": "x", "choices": [choice], "usage": usage}
    )


if __name__ == "__main__":
    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), backlog=4096, loop=uvloop.new_event_loop())
