"""`hotdice serve`: a preview that only this machine can reach."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from hotdice.errors import HotdiceError


def serve_site(site: Path, port: int) -> None:
    if not (site / "index.html").is_file():
        raise HotdiceError(f"there is no site in {site}. Run `hotdice build` first.")
    handler = partial(SimpleHTTPRequestHandler, directory=str(site.absolute()))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise HotdiceError(f"port {port}: {error.strerror}. Choose another with --port.") from None
    with server, suppress(KeyboardInterrupt):
        print(f"Serving http://127.0.0.1:{server.server_port}/ until Ctrl-C.", flush=True)
        server.serve_forever()
