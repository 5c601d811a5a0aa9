#!/usr/bin/env python3
"""Compiles the MToon WGSL in headless Chromium, whose compiler is stricter than naga.

It needs Debian's chromium package, or the path of another build in CHROMIUM.
"""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

WGSL = Path(__file__).resolve().parent.parent / "shaders" / "wgsl"
TIME_LIMIT_S = 120

# naga accepts this and a browser must not, which shows that the check can fail.
NON_UNIFORM_SAMPLE = """
@fragment
fn control(in: Varyings) -> @location(0) vec4f {
    if in.row == 0u { return textureSample(base_texture, base_sampler, in.uvs.xy); }
    return vec4f(0.0);
}
"""

PAGE = """<!doctype html><script type="module">
const report = (result) => fetch("/", { method: "POST", body: JSON.stringify(result) });
try {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const compile = async (code) => {
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    return messages.map(({ lineNum, message }) => `line ${lineNum}: ${message}`);
  };
  report(await Promise.all((await (await fetch("/sources")).json()).map(compile)));
} catch (error) {
  report([[`WebGPU is not available: ${error}`], []]);
}
</script>"""


def compile_in_chromium(sources: list[str]) -> list[list[str]]:
    """The compiler's messages for each source."""
    results: queue.Queue[list[list[str]]] = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.reply(json.dumps(sources) if self.path == "/sources" else PAGE)

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.reply("")
            results.put(json.loads(body))

        def reply(self, text: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [
            os.environ.get("CHROMIUM", "chromium"),
            "--headless",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--enable-unsafe-webgpu",
            "--use-webgpu-adapter=swiftshader",
            f"--user-data-dir={profile}",
            # Chromium refuses to start its sandbox as root, as in a container.
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            f"http://127.0.0.1:{server.server_port}/",
        ]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            try:
                return results.get(timeout=TIME_LIMIT_S)
            finally:
                browser.terminate()
                server.shutdown()


def main() -> None:
    files = [WGSL / "color.wgsl", *sorted(WGSL.glob("mtoon/*.wgsl"))]
    mtoon = "\n".join(file.read_text() for file in files)
    try:
        messages, control = compile_in_chromium([mtoon, mtoon + NON_UNIFORM_SAMPLE])
    except FileNotFoundError:
        sys.exit("Chromium is missing: apt install chromium, or set CHROMIUM")
    except queue.Empty:
        sys.exit(f"Chromium gave no answer in {TIME_LIMIT_S} s")
    if messages:
        sys.exit("\n".join(messages))
    if not any("uniform control flow" in message for message in control):
        sys.exit("this Chromium accepts a sample under a non-uniform condition")
    print("the MToon WGSL compiles in Chromium with no message")


if __name__ == "__main__":
    main()
