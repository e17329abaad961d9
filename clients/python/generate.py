"""Write `sevens_client/generated`, or the same into the folder given. scripts/generate runs this.

It holds the operations and models, the same models as TypedDicts, and the blocking client.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SPEC = HERE.parents[1] / "openapi/openapi.json"
PACKAGE = HERE / "sevens_client"

WITHOUT_ASYNC = {
    r"sevens_client\.aio\b": "sevens_client.generated.sync",
    r"\b(async |await |async_|async(?=contextmanager)|Async(?!Bot)(?=[A-Z]))": "",
    r"\ba(?=close\b|read\b|next\(|iter_)": "",
    r"__a(enter|exit|iter)__": r"__\1__",
}


def run(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)


def write_operations(folder: Path) -> None:
    run(
        "openapi_python_client",
        *("generate", "--meta=none", "--fail-on-warning", f"--path={SPEC}"),
        *(f"--config={HERE / 'openapi-python-client.yaml'}", f"--output-path={folder}"),
    )


def hide_tokens(folder: Path) -> None:
    """attrs shows every field in a repr, so a class that can hold a token gets none."""
    for file in folder.rglob("*.py"):
        code = file.read_text(encoding="utf-8")
        if re.search(r"^    (\w*tokens?|content): ", code, re.MULTILINE):
            code = re.sub(r"^@\w*define$", r"\g<0>(repr=False)", code, flags=re.MULTILINE)
            file.write_text(code, encoding="utf-8")


def write_shapes(file: Path) -> None:
    run(
        "datamodel_code_generator",
        *(f"--input={SPEC}", "--input-file-type=openapi", f"--output={file}"),
        *("--output-model-type=typing.TypedDict", "--no-use-closed-typed-dict"),
        *("--target-python-version=3.11", "--enum-field-as-literal=all"),
        *("--use-field-description", "--disable-timestamp", "--formatters=builtin"),
    )


def write_sync_client(folder: Path) -> None:
    """The logic is written once, in `aio`. The blocking client is that with no `await`."""
    folder.mkdir()
    (folder / "__init__.py").write_text('"""The blocking client."""\n', encoding="utf-8")
    for source in (PACKAGE / "aio").glob("[!_]*.py"):
        code = source.read_text(encoding="utf-8")
        for pattern, replacement in WITHOUT_ASYNC.items():
            code = re.sub(pattern, replacement, code)
        header = f"# Generated from aio/{source.name} by scripts/generate. Do not edit.\n"
        (folder / source.name).write_text(header + code, encoding="utf-8")


def generate(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "generated")
        write_operations(folder)
        hide_tokens(folder)
        write_shapes(folder / "shapes.py")
        write_sync_client(folder / "sync")
        plainly = ("--isolated", "--no-cache", "--quiet", "--line-length=100", folder)
        imports = (
            "--select=F401,F811,I",
            "--config=lint.isort.known-first-party=['sevens_client']",
        )
        run("ruff", "check", "--fix-only", *imports, *plainly)
        run("ruff", "format", *plainly)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(folder, target)


if __name__ == "__main__":
    generate(Path(sys.argv[1], "generated") if sys.argv[1:] else PACKAGE / "generated")
