"""An exported player: its size, its time for a move here and in Chromium, and its memory.

With --strengths, also how the site's weaker settings fare against the player at its best.
"""

import argparse
import functools
import re
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from playwright.sync_api import sync_playwright

from doudizhu import Rules, duplicate_match, load_agent
from doudizhu.export.check import positions
from doudizhu.interop.onnx.agent import OnnxAgent, PlayerFile
from measuring import DOUDIZHU, ROOT, SEED, best_rates, scratch_folder

# A child's getrusage would count this process's memory too.
PEAK_MEMORY = """
import runpy, sys
runpy.run_path(sys.argv.pop(1))
print(open("/proc/self/status").read())
"""
TIMED_GAMES = """async () => {
  const Game = await import("doudizhu/game.js");
  const player = await (await import("doudizhu/player.js")).loadPlayer("player.onnx");
  const times = [];
  while (times.length < 500) {
    let game = Game.afterAuction({ ...Game.deal(), bids: [3] });
    while (!Game.isOver(game)) {
      const started = performance.now();
      game = Game.afterMove(game, await player.move(Game.viewOf(game), 1));
      times.push(performance.now() - started);
    }
  }
  return times;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def move_time(path):
    agent, rng = load_agent(f"onnx:{path}"), np.random.default_rng(SEED)
    views = positions(agent, Rules(), 10, SEED)
    (rate,) = best_rates({"file": lambda: len(agent.act_batch(views, rng))}).values()
    print(f"A move of onnx:FILE: {1000 / rate:.2f} ms of CPU time")


def memory(path):
    command = [sys.executable, "-c", PEAK_MEMORY, ROOT / "examples" / "exported.py", path]
    kilobytes = re.search(r"VmHWM:\s+(\d+)", subprocess.check_output(command, text=True))[1]
    print(f"examples/exported.py at its peak: {int(kilobytes) * 1024 / 1e6:.0f} MB")


def browser_time(path, folder):
    build = [sys.executable, ROOT / "scripts" / "build_site.py", path, folder]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    handler = functools.partial(QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.locator("#offline").wait_for()
        median, high = np.percentile(page.evaluate(TIMED_GAMES), [50, 99])
        server.shutdown()
    print(f"The site: {size / 1e6:.1f} MB")
    print(f"A move in Chromium, by the clock: median {median:.1f} ms, 99% within {high:.1f} ms")


def strengths(path, deals):
    script = (ROOT / "site" / "main.js").read_text(encoding="utf-8")
    for name, temperature in re.findall(r"(easy|normal): ([\d.]+)", script):
        file = PlayerFile.open(path)
        file.temperatures = [float(temperature)] * 3
        wp = duplicate_match(OnnxAgent(file), load_agent("deeprocket"), deals=deals).wp()
        print(f"{name} against deeprocket: WP {wp.value:.3f} ({wp.low:.3f} to {wp.high:.3f})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strengths", type=int, metavar="DEALS")
    options = parser.parse_args()
    with scratch_folder() as scratch:
        exported = scratch / "player.onnx"
        subprocess.run([*DOUDIZHU, "export", "deeprocket", "--out", exported], check=True)
        move_time(exported)
        memory(exported)
        browser_time(exported, scratch / "site")
        if options.strengths:
            strengths(exported, options.strengths)
