"""assay demo"""

import os
import tempfile

from assay_cli import terminal
from assay_cli.command import Exit, application, command
from assay_cli.demo import sample
from assay_cli.flags import Json
from assay_cli.following import follow
from assay_cli.place import quietly_embedded
from assay_proto.v1.run_pb2 import Mode
from assay_runtime.settings import Config

app = application()

_BEFORE = """\
The model in this demo is scripted, and the shop is generated.
The services, the SQL and the checks on the report are real.
"""
_AFTER = """
Now with a database of your own:
  assay checkup --db URL_OR_FILE
  assay ask "your question" --db URL_OR_FILE --model openai/gpt-5"""


@command(app)
async def demo(as_json: Json = False) -> Exit:
    """Investigate a generated shop with a scripted model. Needs no key, and keeps nothing."""
    say = terminal.remark if as_json else terminal.show
    say(_BEFORE)
    # The user's own settings, store and audit key play no part.
    for variable in [name for name in os.environ if name.startswith("ASSAY_")]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory(prefix="assay-") as home, sample() as shop:
        os.environ["ASSAY_HOME"] = home
        async with quietly_embedded(Config(overrides=shop.overrides)) as client:
            code = await follow(client, await client.start(shop.question, mode=Mode.MODE_AGENT), as_json=as_json)
    say(_AFTER)
    return code
