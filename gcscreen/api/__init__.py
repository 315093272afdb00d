"""The JSON, HL7 and FHIR interface for other systems."""
