from tests.people import screen
from tests.reports.reading import keyed, table

MURPHY = "Murphy's relative hazard"


def test_murphy_is_compared_only_on_patients_with_its_antibodies(sign_in, clinic):
    # Hazards of 1.85 and 1.61 with cancer, 1.61 and 1.00 without: 3.5 of the 4 pairs are in order.
    people = [("positive", "negative", True), ("negative", "positive", True)]
    people += [("negative", "positive", False), ("negative", "negative", False), ("", "", True)]
    for number, (hp1564, hp0305, has_cancer) in enumerate(people):
        finding = "gastric_cancer" if has_cancer else "normal_or_non_atrophic"
        screen(clinic, patient_id=str(number), hp1564=hp1564, hp0305=hp0305, finding=finding)
    client = sign_in("clinician")
    assert MURPHY not in keyed(table(client, "subgroups", "comparators"))
    assert (
        float(keyed(table(client, "subgroups", "further_comparators"))[MURPHY]["AUC here"]) == 0.875
    )
