"""Results from laboratory and hospital systems, as HL7 v2 and FHIR."""
