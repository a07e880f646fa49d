"""The `assay` command, with the standard run's model inside the process, in place of litellm."""

from assay_cli.main import main


class FakeProvider:
    window, price = 100_000, None

    def __init__(self, _settings):
        pass

    async def ask(self, messages, _tools, _reply_tokens):
        return read_reply(reply(messages), messages, Usage(tokens=940, prompt_tokens=900))

    async def aclose(self):
        pass


if __name__ == "__main__":  # worker processes import this module too
    from assay_orchestrator.model import model
    from assay_orchestrator.model.replies import read_reply
    from assay_proto.v1.limits_pb2 import Usage
    from tests.bench.standard import reply

    model._load = FakeProvider
    main()
