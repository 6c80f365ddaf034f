"""Serves one pytest-xdist session: `python -m neurocores_flow.regression.worker PORT`.

It runs whatever it is sent, so it listens on loopback only. execnet's own script listens on every
interface, keeps the last session's modules, and may run tests in a thread that cannot take signals.
"""

import argparse

from execnet.gateway_base import get_execmodel
from execnet.script import socketserver


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=int, help="0 takes any that is free")
    port = parser.parse_args().port
    socketserver.execmodel = model = get_execmodel("main_thread_only")
    try:
        server = socketserver.bind_and_listen(("127.0.0.1", port), model)
    except (OSError, OverflowError) as error:
        parser.error(f"cannot listen on port {port}: {error}")
    host, port = server.getsockname()
    print(f"socket={host}:{port}", flush=True)
    socketserver.startserver(server)


if __name__ == "__main__":
    main()
