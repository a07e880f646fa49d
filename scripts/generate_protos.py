"""Generate libs/assay_proto from protos/. With --check, fail if the committed code differs."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROTOS = ROOT / "protos"
PACKAGE = ROOT / "libs" / "assay_proto"

# protoc names modules after the proto package, `assay`, which in Python is the client's name.
MODULE = re.compile(r"^(from |import )assay\.|(?<=DESCRIPTOR, ')assay\.(?=[\w.]+_pb2')", re.MULTILINE)


def generate() -> dict[Path, str]:
    """The text of every generated file, by its path in the package."""
    with tempfile.TemporaryDirectory() as out:
        plugins = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

        def protoc(pattern: str, *outputs: str) -> None:
            sources = sorted(str(path) for path in PROTOS.rglob(pattern))
            command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *sources]
            subprocess.run(command, check=True, env=plugins)

        protoc("*.proto", f"--python_out={out}", f"--mypy_out=quiet:{out}")
        protoc("*_service.proto", f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet,only_async:{out}")
        top = Path(out, "assay")
        files = {
            PACKAGE / path.relative_to(top): MODULE.sub(r"\1assay_proto.", path.read_text())
            for path in top.rglob("*.py*")
        }
    folders = {folder for path in files for folder in path.parents if folder.is_relative_to(PACKAGE)}
    return files | {folder / "__init__.py": "" for folder in folders}


def main() -> None:
    wanted = generate()
    found = {path: path.read_text() for pattern in ("*.py", "*.pyi") for path in PACKAGE.rglob(pattern)}
    drifted = sorted(path for path in wanted | found if wanted.get(path) != found.get(path))
    if "--check" in sys.argv and drifted:
        sys.exit("\n".join(["Generated code differs from protos/. Run `make protos`.", *map(str, drifted)]))
    for path in drifted:
        if path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(wanted[path])
        else:
            path.unlink()


if __name__ == "__main__":
    main()
