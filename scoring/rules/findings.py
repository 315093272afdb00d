"""What gastroscopy and histology found, and how it is staged."""

from collections.abc import Iterable

# Most severe first. Oesophageal neoplasia is acted on, but is counted apart from the stomach's.
FINDINGS = (
    "gastric_cancer",
    "oesophageal_cancer",
    "high_grade_neoplasia",
    "oesophageal_high_grade",
    "low_grade_neoplasia",
    "oesophageal_low_grade",
    "indefinite_neoplasia",
    "intestinal_metaplasia",
    "atrophic_gastritis",
    "gastric_ulcer",
    "gastric_polyp",
    "duodenal_ulcer",
    "barretts_oesophagus",
    "reflux_oesophagitis",
    "normal_or_non_atrophic",
)
# China's National Health Commission, 2024. Adding metaplasia is policy.
PRECANCEROUS = frozenset(
    {"atrophic_gastritis", "intestinal_metaplasia", "gastric_ulcer", "gastric_polyp"}
)
GASTRIC_NEOPLASIA = frozenset(
    {"gastric_cancer", "high_grade_neoplasia", "low_grade_neoplasia", "indefinite_neoplasia"}
)
OESOPHAGEAL_NEOPLASIA = frozenset(
    {"oesophageal_cancer", "oesophageal_high_grade", "oesophageal_low_grade"}
)
NEOPLASIA = GASTRIC_NEOPLASIA | OESOPHAGEAL_NEOPLASIA
CANCERS = frozenset({"gastric_cancer", "oesophageal_cancer"})

# The revised Vienna classification (Dixon 2002).
VIENNA = {
    "1": "normal_or_non_atrophic",
    "2": "indefinite_neoplasia",
    "3": "low_grade_neoplasia",
    "4.1": "high_grade_neoplasia",
    "4.2": "high_grade_neoplasia",
    "4.3": "high_grade_neoplasia",
    "4.4": "gastric_cancer",
    "5": "gastric_cancer",
}

# Stage by antrum score, then corpus score (Rugge 2011).
_STAGES = ((0, 1, 2, 2), (1, 1, 2, 3), (2, 2, 3, 4), (3, 3, 4, 4))
STAGE_NAMES = ("0", "I", "II", "III", "IV")
ADVANCED_STAGE = 3
# The extent of atrophy as the endoscopist sees it, least first.
KIMURA_TAKEMOTO = ("C-0", "C-1", "C-2", "C-3", "O-1", "O-2", "O-3")
_EXTENSIVE_ATROPHY = KIMURA_TAKEMOTO[KIMURA_TAKEMOTO.index("C-3") :]
# The extent of metaplasia as the endoscopist sees it (Esposito 2019).
HIGHEST_EGGIM, ADVANCED_EGGIM = 10, 5
# The shortest adequate examination, and the shortest slot for one (ESGE 2025).
LEAST_MINUTES, LEAST_SLOT_MINUTES = 7, 20
UPTAKE_AFTER_DAYS = 90


def most_severe(findings: Iterable[str]) -> str:
    return min(findings, key=FINDINGS.index, default="")


def gastritis_stage(antrum: int, corpus: int) -> int:
    """OLGA from atrophy scores, or OLGIM from intestinal metaplasia scores."""
    return _STAGES[antrum][corpus]


def is_advanced_gastritis(
    olga: int | None, olgim: int | None, kimura_takemoto: str | None, eggim: int | None
) -> bool:
    return (
        max(olga or 0, olgim or 0) >= ADVANCED_STAGE
        or kimura_takemoto in _EXTENSIVE_ATROPHY
        or (eggim or 0) >= ADVANCED_EGGIM
    )


def needs_treatment(finding: str, has_lesion: bool | None) -> bool:
    """`has_lesion` is None where nobody recorded whether one was visible."""
    if finding == "high_grade_neoplasia":
        return has_lesion is not False
    if finding == "low_grade_neoplasia":
        return has_lesion is True
    return finding == "gastric_cancer" or finding in OESOPHAGEAL_NEOPLASIA
