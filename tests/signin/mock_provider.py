"""An OpenID Connect provider on loopback. It checks the client's secret, its callback and its PKCE proof."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

CLIENT, SECRET = "registry", "$the client's secret"


class MockProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.codes, self.person = {}, {}
        self.token_changes, self.error = {}, ""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def signs_in(self, email, **claims):
        """Who is at the provider's keyboard. A claim of None is left out."""
        person = {"sub": f"id of {email}", "email": email, "email_verified": True, "name": "Nia"} | claims
        self.person = {name: value for name, value in person.items() if value is not None}

    @property
    def variables(self):
        given = {"ISSUER": self.url, "CLIENT_ID": CLIENT, "CLIENT_SECRET": SECRET, "NAME": "Acme ID"}
        return {f"JUDGE_REGISTRY_OIDC_{name}": value for name, value in given.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/.well-known/openid-configuration":
            endpoints = {
                f"{name}_endpoint": f"{provider.url}/{name}" for name in ("authorization", "token", "userinfo")
            }
            return self._send(200, {"issuer": provider.url, "jwks_uri": f"{provider.url}/keys", **endpoints})
        if address.path == "/authorization":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            provider.codes[code] = asked
            answer = {"state": asked["state"], **({"error": provider.error} if provider.error else {"code": code})}
            return self._send(302, {}, Location=f"{asked['redirect_uri']}?{urlencode(answer)}")
        if address.path == "/userinfo" and self.headers["Authorization"] == "Bearer access":
            return self._send(200, provider.person)
        return self._send(404, {})

    def do_POST(self):
        provider = self.server
        given = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = provider.codes.pop(given["code"], {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(given["code_verifier"].encode()).digest()).decode().rstrip("=")
        expected = (CLIENT, SECRET, asked.get("redirect_uri"), asked.get("code_challenge"))
        if (given["client_id"], given["client_secret"], given["redirect_uri"], proof) != expected:
            return self._send(400, {"error": "invalid_grant"})
        claims = {"iss": provider.url, "aud": CLIENT, "exp": time.time() + 60, "sub": provider.person["sub"]}
        token = jwt.encode(claims | provider.token_changes, jwt.Key.load(provider.key, "ES256"), "ES256")
        return self._send(200, {"access_token": "access", "token_type": "Bearer", "id_token": token})

    def _send(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
