"""Each API call. It adds a clinic and its patients to the site."""

import json
import secrets
from typing import Any

from django.test import Client

from benchmarks.sizes import Requests

TURNS, BATCH = 9, 1000


def requests() -> Requests:
    from gcscreen.api import examples, keys
    from gcscreen.clinics.models import Clinic

    secret = keys.new_secret()
    clinic = Clinic.objects.create(code=f"API-{secrets.token_hex(4)}", name="API benchmark")
    keys.issue(clinic, "Benchmark", "manager", None, secret)
    client = Client(headers={"Authorization": f"Bearer {secret}", "Host": "localhost"})

    def call(path: str, content: Any = None, method: str = "") -> Any:
        data = content if isinstance(content, str) else json.dumps(content)
        method = method or ("GET" if content is None else "POST")
        response = client.generic(method, f"/api/v1/{path}", data, "application/json", secure=True)
        assert response.status_code in (200, 201), (path, response.status_code)
        assert b'"refused"' not in response.content and b"MSA|AE" not in response.content, path
        return response

    def of(example: dict[str, Any], who: object) -> dict[str, Any]:
        return example | {
            name: f"{who}" for name in ("patient_id", "specimen_id") if name in example
        }

    def batch(example: dict[str, Any], number: int) -> list[dict[str, Any]]:
        return [of(example, f"b{number}-{each}") for each in range(BATCH)]

    def about(message: str, who: str) -> str:
        return message.replace("00123", who).replace("S4471", who)

    first = call("screenings", examples.SCORE).json()["id"]
    for n in range(TURNS):
        call("screenings/batch", [of(examples.SCREENING, f"{kind}{n}") for kind in "hf"])
    single: Requests = {
        "score": lambda n: call("score", examples.SCORE),
        "store a screening": lambda n: call("screenings", of(examples.SCREENING, n)),
        "store results": lambda n: call("results", of(examples.RESULT, n)),
        "store a finding": lambda n: call("findings", of(examples.FINDING, n)),
        "correct": lambda n: call(f"screenings/{first}", {"g17": n, "reason": "Rerun"}, "PATCH"),
        "HL7 message": lambda n: call("hl7", about(examples.HL7, f"h{n}")),
        "FHIR bundle": lambda n: call("fhir", about(json.dumps(examples.FHIR), f"f{n}")),
        "read": lambda n: call(f"screenings/{first}"),
        "read as FHIR": lambda n: call(f"screenings/{first}/fhir"),
        "list 100": lambda n: call("screenings"),
        "report": lambda n: call("report"),
    }
    batches: Requests = {
        f"{path} of {BATCH}": lambda n, path=path, example=example: call(path, batch(example, n))
        for path, example in {
            "score/batch": examples.SCORE,
            "screenings/batch": examples.SCREENING,
            "results/batch": examples.RESULT,
            "findings/batch": examples.FINDING,
        }.items()
    }
    batches[f"search for {BATCH}"] = lambda n: call(
        "screenings/search", {"patient_ids": [f"b{n}-{each}" for each in range(BATCH)]}
    )
    return single | batches
