"""Gather the static site: site/, the table's cards and styles, onnxruntime-web and a player."""

import argparse
import hashlib
import json
import re
import sys
from pathlib import Path

from doudizhu.errors import DoudizhuError
from doudizhu.interop.onnx.agent import PlayerFile
from doudizhu.support.files import user_path, write_bytes

ROOT = Path(__file__).parents[1]
TABLE = ROOT / "doudizhu" / "server" / "table" / "static"
RUNTIME = ROOT / "node_modules" / "onnxruntime-web" / "dist"
WASM = "ort-wasm-simd-threaded.wasm"
WORKER = "offline.js"
_TABLE_FILE = re.compile(r'"(?:doudizhu/)?(shared/[\w.-]+|icon\.svg)"')


def site_files(player: Path) -> dict[str, bytes]:
    sources = {path.name: path for path in sorted((ROOT / "site").glob("[!.]*"))}
    unread = list(sources.values())
    while unread:
        for name in _TABLE_FILE.findall(unread.pop().read_text("utf-8", errors="ignore")):
            if name not in sources:
                sources[name] = TABLE / name
                unread.append(TABLE / name)
    # Not every web host knows that .mjs is JavaScript.
    sources |= {"onnxruntime.js": RUNTIME / "ort.wasm.bundle.min.mjs", WASM: RUNTIME / WASM}
    files = {name: path.read_bytes() for name, path in (sources | {"player.onnx": player}).items()}
    build = {
        "version": hashlib.sha256(b"".join(files.values())).hexdigest()[:16],
        "files": ["./" if name == "index.html" else name for name in files if name != WORKER],
    }
    return files | {WORKER: f"const BUILD = {json.dumps(build)};\n".encode() + files[WORKER]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", type=user_path, help="a file from doudizhu export")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    try:
        PlayerFile.open(options.player)
        for name, content in site_files(options.player).items():
            write_bytes(options.folder / name, content)
    except (DoudizhuError, OSError) as error:
        sys.exit(f"Error: {error}")
    print(f"The site is in {options.folder}. To try it:")
    print(f"  python3 -m http.server --bind 127.0.0.1 --directory {options.folder}")
