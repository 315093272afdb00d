"""Invented models."""

SEX = {"input": "sex", "levels": {"female": 0, "male": 2}}
POINTS = {
    "name": "Invented score",
    "version": "1",
    "citation": "Invented for the tests",
    "question": "cancer_now",
    "kind": "points",
    "terms": [
        SEX,
        {"input": "g17", "bands": [{"below": 2.5, "value": 0}, {"at_least": 2.5, "value": 1}]},
    ],
    "tiers": {"usual": 0, "raised": 3},
    "examples": [{"inputs": {"sex": "male", "g17": 2.5}, "expected": 3}],
}
LINEAR = POINTS | {
    "kind": "linear",
    "terms": [{"input": "age", "coefficient": 0.1, "centre": 50}],
    "tiers": {},
    "threshold": 1,
    "baseline_survival": 0.99,
    "horizon_years": 10,
    "examples": [{"inputs": {"age": 60}, "expected": 2.718}],
}
