"""A mock of the few Stripe calls that the shop makes, on loopback, reached through the real SDK."""

import hmac
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
import stripe as sdk
from django.test import Client

SIGNING_SECRET = "whsec_mock"


class MockStripe:
    def __init__(self, address):
        self.address = address
        self.sessions, self.requests, self.refunds = {}, [], []
        self.is_down = False
        self.lock = threading.Lock()

    def answer(self, method, path, fields):
        self.requests.append(fields)
        match method, path.split("/")[2:]:
            case _ if self.is_down:
                return 500, {"error": {"type": "api_error"}}
            case "POST", ["checkout", "sessions"]:
                return 200, self.create_session(fields)
            case "GET", ["checkout", "sessions", name]:
                return 200, self.sessions[name]
            case "POST", ["checkout", "sessions", name, "expire"]:
                self.sessions[name] |= {"status": "expired", "url": None}
                return 200, self.sessions[name]
            case "GET", ["refunds"]:
                rows = [r for r in self.refunds if r["payment_intent"] == fields["payment_intent"]]
                return 200, {"object": "list", "data": rows, "has_more": False}
            case "POST", ["refunds"]:
                if refund := self.refund(fields["payment_intent"]):
                    return 200, refund
                error = {"type": "invalid_request_error", "code": "charge_already_refunded"}
                return 400, {"error": error}
        return 404, {"error": {"type": "invalid_request_error"}}

    def create_session(self, fields):
        name = f"cs_{len(self.sessions)}"
        self.sessions[name] = {
            "id": name,
            "object": "checkout.session",
            "status": "open",
            "payment_status": "unpaid",
            "payment_intent": None,
            "url": f"{self.address}/pay/{name}",
            "amount_total": int(fields["line_items[0][price_data][unit_amount]"]),
            "currency": fields["line_items[0][price_data][currency]"],
        }
        return self.sessions[name]

    def pay(self, order, **changes):
        session = self.sessions[order.reference]
        paid = {"status": "complete", "payment_status": "paid", "url": None}
        session |= paid | {"payment_intent": f"pi_{order.reference}"} | changes
        return session

    def refund(self, intent, amount=None):
        paid = next(s for s in self.sessions.values() if s["payment_intent"] == intent)
        sent = [
            r for r in self.refunds if r["payment_intent"] == intent and r["status"] != "failed"
        ]
        left = paid["amount_total"] - sum(r["amount"] for r in sent)
        if not left:
            return None
        row = {"object": "refund", "payment_intent": intent, "status": "succeeded"}
        self.refunds.append(row | {"id": f"re_{len(self.refunds)}", "amount": amount or left})
        return self.refunds[-1]

    def send(self, kind, subject, secret=SIGNING_SECRET, age=0):
        """Signed as Stripe's docs describe it, without the SDK's help."""
        body = json.dumps({"object": "event", "type": kind, "data": {"object": subject}})
        moment = int(time.time()) - age
        digest = hmac.new(secret.encode(), f"{moment}.{body}".encode(), "sha256").hexdigest()
        headers = {"Stripe-Signature": f"t={moment},v1={digest}"}
        client = Client(enforce_csrf_checks=True)
        return client.post("/stripe/webhook/", body, "application/json", headers=headers)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        mock = self.server.mock
        with mock.lock:
            status, answer = mock.answer(self.command, url.path, dict(parse_qsl(body or url.query)))
        self.send_response(status)
        self.send_header("Stripe-Should-Retry", "false")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def stripe(settings, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.mock = MockStripe(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(sdk, "api_base", server.mock.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        settings.STRIPE_SECRET_KEY, settings.STRIPE_WEBHOOK_SECRET = "sk_test_mock", SIGNING_SECRET
        yield server.mock
        server.shutdown()
