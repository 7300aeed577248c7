# SPDX-License-Identifier: MIT
"""Debian's nginx under wrk on loopback, with the provider and without."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import packaged
from regvault.errors import Failure, capture

PAGE_SIZE = 4096
CONNECTIONS = 32
# One process, so that its CPU time is the server's. Every new connection is a full handshake.
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        keepalive_requests 1000000;
        ssl_protocols TLSv1.3;
        ssl_conf_command Ciphersuites TLS_AES_128_GCM_SHA256;
        ssl_session_tickets off;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        root .;
    }}
}}
"""


@dataclass
class Load:
    requests_a_second: float
    cpu_microseconds: float


@dataclass
class Server:
    pid: int
    port: int

    def load(self, keep_alive: bool) -> Load:
        """One second of it."""
        header = [] if keep_alive else ["--header", "Connection: close"]
        before = self._cpu_nanoseconds()
        command = ["wrk", "-t1", f"-c{CONNECTIONS}", "-d1", *header]
        output = capture([*command, f"https://127.0.0.1:{self.port}/page"], "wrk failed")
        spent = self._cpu_nanoseconds() - before
        done = re.search(r"([1-9]\d*) requests in.*Requests/sec: *(\S+)", output, re.DOTALL)
        if not done or re.search("Non-2xx|Socket errors", output):
            raise Failure(f"nginx did not answer every request:\n{output}")
        return Load(float(done[2]), spent / 1000 / int(done[1]))

    def _cpu_nanoseconds(self) -> int:
        return int(Path(f"/proc/{self.pid}/schedstat").read_text().split()[0])


def prepare(folder: Path) -> None:
    (folder / "page").write_bytes(os.urandom(PAGE_SIZE))
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=nginx"
    files = ["-keyout", "key.pem", "-out", "certificate.pem"]
    capture([*request.split(), *files], "cannot make a certificate", folder)


@contextmanager
def serving(folder: Path, openssl_configuration: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    (folder / f"{port}.conf").write_text(CONFIGURATION.format(port=port))
    nginx = packaged.nginx() / "usr/sbin/nginx"
    process = subprocess.Popen(
        [nginx, "-p", folder, "-c", f"{port}.conf", "-e", "stderr"],
        env={"OPENSSL_CONF": str(openssl_configuration)},
    )
    try:
        while not _listens(port):
            if process.poll() is not None:
                raise Failure("nginx did not start")
            time.sleep(0.05)
        yield Server(process.pid, port)
    finally:
        process.kill()
        process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
