"""Runs Debian's Glewlwyd as an OpenID Connect provider, for the browser tests.

Usage: run_glewlwyd.py GLEWLWYD PORT FOLDER REDIRECT_URI

This process becomes Glewlwyd, so a SIGKILL leaves no server behind. A forked child sets it up,
prints `issuer URL` and ends. The port answers before that: wait for the line.
"""

import json
import os
import shutil
import signal
import socket
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

# It comes with Alipay's SDK, and makes a key several times as fast as `rsa` does.
from Crypto.PublicKey import RSA  # type: ignore[import-not-found, unused-ignore]

HOST = "127.0.0.1"
SCOPES = ["openid", "email", "profile"]
USERS: list[dict[str, object]] = [
    {"username": "ann", "name": "Ann Example", "email": "ann@example.com"},
    {
        "username": "olga",
        "name": "Olga Example",
        "email": "olga@example.com",
        "roles": ["shop-admin"],
    },
]
MIME_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "application/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".ico": "image/x-icon",
    ".woff2": "font/woff2",
}


def usr_of(program: Path) -> Path:
    """The program is either a launcher from install-apt.sh or the system's own."""
    prefix = program.resolve().parent.parent
    unpacked = prefix / "root/usr"
    return unpacked if unpacked.is_dir() else prefix


def write_files(usr: Path, port: int, folder: Path) -> Path:
    """Returns the configuration file."""
    pages, database = folder / "webapp", folder / "glewlwyd.db"
    # Glewlwyd follows no link out of its pages' folder, and config.json points into /etc.
    shutil.copytree(
        usr / "share/glewlwyd/webapp",
        pages,
        ignore=shutil.ignore_patterns("config.json", "*.map"),
        dirs_exist_ok=True,
    )
    shutil.copy(usr / "share/glewlwyd/templates/config.json", pages)

    database.unlink(missing_ok=True)
    schema = (usr / "share/dbconfig-common/data/glewlwyd/install/sqlite3").read_text("utf-8")
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {schema}")

    modules = usr / "lib/glewlwyd"
    settings = {
        "port": port,
        "bind_address": HOST,
        "external_url": f"http://{HOST}:{port}",
        "api_prefix": "api",
        "login_url": "login.html",
        "static_files_path": f"{pages}/",
        "log_mode": "console",
        "log_level": "WARNING",
        "cookie_secure": 0,
        "admin_scope": "g_admin",
        "profile_scope": "g_profile",
        "hash_algorithm": "SHA512",
        "user_module_path": str(modules / "user"),
        "client_module_path": str(modules / "client"),
        "user_auth_scheme_module_path": str(modules / "scheme"),
        "plugin_module_path": str(modules / "plugin"),
    }
    types = (f'{{ extension = "{end}"; mime_type = "{kind}" }}' for end, kind in MIME_TYPES.items())
    lines = [
        *(f"{name} = {literal(value)}" for name, value in settings.items()),
        f'database = {{ type = "sqlite3"; path = {literal(str(database))} }}',
        f"static_files_mime_types = ({', '.join(types)})",
    ]
    config = folder / "glewlwyd.conf"
    config.write_text("\n".join(lines) + "\n", "utf-8")
    return config


def literal(value: object) -> str:
    # libconfig reads JSON's numbers and strings, but not its \u escapes.
    return json.dumps(value, ensure_ascii=False)


def oidc_parameters(issuer: str) -> dict[str, object]:
    key = RSA.generate(2048)
    return {
        "iss": issuer,
        "jwt-type": "rsa",
        "jwt-key-size": "256",
        "key": key.export_key().decode(),
        "cert": key.public_key().export_key().decode(),
        "jwks-show": True,
        "subject-type": "public",
        "access-token-duration": 3600,
        "refresh-token-duration": 3600,
        "code-duration": 600,
        "auth-type-code-enabled": True,
        "pkce-allowed": True,
        "pkce-required": True,
        "pkce-method-plain-allowed": False,
        "allowed-scope": SCOPES,
        "name-claim": "mandatory",
        "email-claim": "mandatory",
        "claims": [
            {"name": "roles", "user-property": "roles", "type": "string", "mandatory": True},
            {
                "name": "email_verified",
                "user-property": "email_verified",
                "type": "boolean",
                "boolean-value-true": "yes",
                "boolean-value-false": "no",
                "mandatory": True,
            },
        ],
    }


def set_up(port: int, redirect_uri: str) -> str:
    """Returns the issuer."""
    api = f"http://{HOST}:{port}/api"
    issuer = f"{api}/oidc"
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def call(method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(api + path, data, {"Content-Type": "application/json"}, method=method)
        try:
            with opener.open(request, timeout=30) as answer:
                return json.loads(answer.read() or "null")
        except HTTPError as refusal:
            sys.exit(f"{method} {path}: {refusal.code} {refusal.read().decode()}")

    # The account that Debian's schema creates.
    call("POST", "/auth/", {"username": "admin", "password": "password"})

    # A user keeps only the properties that its module lists.
    module = call("GET", "/mod/user/database")
    for name, multiple in ("roles", True), ("email_verified", False):
        module["parameters"]["data-format"][name] = {
            "multiple": multiple,
            "read": True,
            "write": True,
        }
    call("PUT", "/mod/user/database", module)
    call("PUT", "/mod/user/database/reset")

    for name in SCOPES:
        scope = {"name": name, "display_name": name, "password_required": True, "scheme": {}}
        if name == "openid":
            call("PUT", "/scope/openid", scope)
        else:
            call("POST", "/scope/", scope)

    # The login page reads the user's profile.
    common = {"password": "correct horse", "email_verified": "yes", "scope": [*SCOPES, "g_profile"]}
    for user in USERS:
        call("POST", "/user/", user | common)

    client = {
        "client_id": "seckill",
        "name": "seckill",
        "confidential": True,
        "client_secret": "the-client-secret",
        "token_endpoint_auth_method": ["client_secret_basic"],
        "authorization_type": ["code"],
        "redirect_uri": [redirect_uri],
        "scope": [],
    }
    call("POST", "/client/", client)
    plugin = {"module": "oidc", "name": "oidc", "parameters": oidc_parameters(issuer)}
    call("POST", "/mod/plugin/", plugin)
    return str(call("GET", "/oidc/.well-known/openid-configuration")["issuer"])


def wait_for(server: int, port: int) -> None:
    deadline = time.monotonic() + 60
    while os.getppid() == server and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return
        time.sleep(0.05)
    sys.exit("Glewlwyd did not start")


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    program, port, folder = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]).resolve()
    # Fails if the port is taken, so that the child does not set up somebody else's server.
    socket.create_server((HOST, port)).close()
    config = write_files(usr_of(program), port, folder)

    server = os.getpid()
    if os.fork():
        # Glewlwyd logs to the standard output, which is kept for the one line.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        os.execv(program, [str(program), f"--config-file={config}"])
    try:
        wait_for(server, port)
        print("issuer", set_up(port, sys.argv[4]), flush=True)
    except BaseException:
        if os.getppid() == server:
            os.kill(server, signal.SIGKILL)
        raise


if __name__ == "__main__":
    main()
