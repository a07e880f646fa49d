"""The entry point. Worker processes import this module again, so it imports next to nothing itself."""

import os


def main() -> None:
    # gRPC's core reads these when it loads. Assay reports its failures itself, and forks only in order to exec.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    try:
        from assay_cli.app import app
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    app(prog_name="assay")
