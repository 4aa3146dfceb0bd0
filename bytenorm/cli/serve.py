"""`serve`."""

import argparse
import gc
import socket
import sys
from typing import Any

from bytenorm.cli.options import add_command, add_llm_options, add_model_options, make_normalizer
from bytenorm.errors import BytenormError, needs_extra

_LAST_SECONDS = 4  # that requests in hand may take, once the server is told to stop


def add_commands(commands: Any) -> None:
    parser = add_command(commands, "serve", _serve, "run the web page and the HTTP service")
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a host name to answer to"
    )
    add_model_options(parser)
    add_llm_options(parser)


def _serve(args: argparse.Namespace) -> None:
    with needs_extra("serve"):
        import uvicorn

        from bytenorm.serve.app import create_app
    from bytenorm.glossary.llm import Llm

    app = create_app(
        make_normalizer(args),
        llm=Llm.named(args.llm_url, args.llm_model),
        hosts=[args.host, *args.allow_host],
    )
    host, family = (
        (f"[{args.host}]", socket.AF_INET6) if ":" in args.host else (args.host, socket.AF_INET)
    )
    try:
        listener = socket.create_server((args.host, args.port), family=family)
    except (OSError, OverflowError) as error:
        raise BytenormError(
            f"can't listen on {host}:{args.port} ({error}); try another --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    gc.freeze()  # a collection that walked the model's tables would stall every request
    print(f"bytenorm is at http://{host}:{listener.getsockname()[1]}/", file=sys.stderr, flush=True)
    config = uvicorn.Config(
        app,
        access_log=False,  # a look-up's address holds the user's word
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_LAST_SECONDS,
    )
    uvicorn.Server(config).run([listener])
