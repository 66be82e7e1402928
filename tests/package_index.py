"""A package index on loopback that lists torch wheels, and holds none."""

import base64
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PASSWORD = "open-sesame"


def wheel(release, python, platform="manylinux1_x86_64"):
    tag = "cp" + python.replace(".", "")
    return f"torch-{release}-{tag}-{tag}{'m' * (python in ('3.6', '3.7'))}-{platform}.whl"


@contextmanager
def serving(files, yanked=(), status=200):
    """Gives the variables that point uv at it, and the paths that were asked for."""
    asked = []
    links = [f'<a href="/files/{name}">{name}</a>' for name in files]
    links += [f'<a href="/files/{name}" data-yanked="">{name}</a>' for name in yanked]
    page = "\n".join(links).encode()
    expected = "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()

    class Index(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            code = status if self.path == "/simple/torch/" else 404
            self.send_response(code if self.headers["Authorization"] == expected else 401)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as server:
        threading.Thread(target=server.serve_forever).start()
        address = f"http://me:{PASSWORD}@127.0.0.1:{server.server_port}/simple"
        variables = {"UV_DEFAULT_INDEX": address, "UV_NO_CONFIG": "1", "UV_HTTP_RETRIES": "0"}
        try:
            yield variables | {"NO_PROXY": "127.0.0.1"}, asked
        finally:
            server.shutdown()
