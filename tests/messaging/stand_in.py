"""A server on loopback that answers as Alibaba Cloud SMS does, or as an SMSEagle does."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

SECRET = "made-up-secret-4417"
TOPICS = ("reminder", "appointment", "missed", "result_ready", "recall", "invitation")
ANSWERS = {
    "alibaba": {
        "accept": (200, {"Code": "OK", "Message": "OK", "BizId": "1^0"}),
        "refuse": (200, {"Code": "isv.MOBILE_NUMBER_ILLEGAL", "Message": "10000000001 is illegal"}),
        "refuse the key": (404, {"Code": "InvalidAccessKeyId.NotFound", "Message": SECRET}),
        "throttle": (200, {"Code": "isv.BUSINESS_LIMIT_CONTROL", "Message": "Permits:50"}),
        "throttle the account": (400, {"Code": "Throttling.User", "Message": "Flow control"}),
        "break": (503, {"Code": "ServiceUnavailable"}),
        "talk nonsense": (200, "<html>"),
    },
    "apprise": {
        "accept": (200, {"result": {"message_id": 1, "status": "ok"}}),
        "refuse": (400, {"result": {"error_text": "10000000001 is illegal", "status": "error"}}),
        "refuse the key": (401, {"result": {"error_text": SECRET, "status": "error"}}),
        "throttle": (429, {}),
        "throttle the account": (429, {}),
        "break": (503, {}),
        "talk nonsense": (200, "<html>"),
    },
}


class StandIn(ThreadingHTTPServer):
    """Set `will` to a key of ANSWERS, or to "hang". `received` has each (number, request)."""

    def __init__(self, provider):
        super().__init__(("127.0.0.1", 0), Handler)
        self.provider, self.will, self.received, self.ended = provider, "accept", [], Event()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.ended.set()
        self.shutdown()
        self.server_close()

    @property
    def variables(self):
        address = f"127.0.0.1:{self.server_port}"
        if self.provider == "apprise":
            # The product must not follow these options, which would send twice or hide a failure.
            return {"GATEWAY": f"smseagle://{SECRET}@{address}/{{phone}}?retry=3&optional=yes"}
        return {
            "GATEWAY": "alibaba",
            "KEY_ID": "made-up-id",
            "KEY_SECRET": SECRET,
            "SIGNATURE": "河畔医院",
            "TEMPLATES": ", ".join(f"{topic}.en=SMS_{topic}" for topic in TOPICS),
            "ENDPOINT": f"http://{address}",
        }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if server.provider == "alibaba":
            sent = dict(parse_qsl(urlsplit(self.path).query)) | dict(self.headers)
            server.received.append((sent["PhoneNumbers"], sent))
        else:
            sent = json.loads(body)["params"]
            server.received.append((sent["to"].removeprefix("+86"), sent))
        if server.will == "hang":
            server.ended.wait(30)
            return
        status, answer = ANSWERS[server.provider][server.will]
        content = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass
