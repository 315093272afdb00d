"""Times each API call through Django's whole request cycle: python -m benchmarks.api

It uses the database that the environment names, and adds a clinic and its patients to it.
"""

import json
import os
import secrets
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any

import django

REPEATS, BATCH_REPEATS, BATCH = 50, 3, 1000


def run() -> dict[str, float]:
    """The median milliseconds of each call."""
    from django.test import Client

    from gcscreen.api import examples, keys
    from gcscreen.clinics.models import Clinic

    secret = keys.new_secret()
    clinic = Clinic.objects.create(code=f"API-{secrets.token_hex(4)}", name="API benchmark")
    key = keys.issue(clinic, "Benchmark", "manager", None, secret)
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
    for n in range(REPEATS):
        call("screenings/batch", [of(examples.SCREENING, f"{kind}{n}") for kind in "hf"])
    single: dict[str, Callable[[int], Any]] = {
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
    batches: dict[str, Callable[[int], Any]] = {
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
    times = {name: _median_ms(work, REPEATS) for name, work in single.items()}
    times |= {name: _median_ms(work, BATCH_REPEATS) for name, work in batches.items()}
    keys.revoke(key, None)
    return times


def _median_ms(work: Callable[[int], Any], repeats: int) -> float:
    times = []
    for number in range(repeats):
        start = perf_counter()
        work(number)
        times.append(perf_counter() - start)
    return round(1000 * median(times), 1)


if __name__ == "__main__":
    from django.core.management import call_command

    if not {"GCSCREEN_DATA_DIR", "DATABASE_URL"} & os.environ.keys():
        raise SystemExit("This adds patients. Name a scratch database with GCSCREEN_DATA_DIR.")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gcscreen.settings")
    django.setup()
    call_command("migrate", verbosity=0)
    print(json.dumps(run(), indent=2))
