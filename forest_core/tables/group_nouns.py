"""What the groups that a column names are called: patient_id names patients."""

from forest_core.tables.words import name_words, quote

# What a table has several rows of, and a forest is later asked about new ones of.
ENTITIES = {
    *("account", "animal", "athlete", "author", "batch", "borrower", "center", "centre", "child"),
    *("client", "clinic", "company", "customer", "device", "doctor", "donor", "driver", "employee"),
    *("family", "farm", "firm", "hospital", "household", "individual", "machine", "member"),
    *("mouse", "operator", "participant", "patient", "person", "player", "plot", "pupil", "rat"),
    *("respondent", "school", "sensor", "session", "shop", "site", "speaker", "specimen", "store"),
    *("student", "subject", "supplier", "teacher", "user", "visitor", "worker", "writer"),
}
_IRREGULAR = {
    "batch": "batches",
    "child": "children",
    "company": "companies",
    "family": "families",
    "mouse": "mice",
    "person": "people",
}


def entity_of(word: str) -> str | None:
    """Patient, for patient or patientid."""
    return next((noun for noun in (word, word.removesuffix("id")) if noun in ENTITIES), None)


def group_noun(column: str, n: int = 2, *, quoting: bool = True) -> str:
    """Where the name holds no known noun it is quoted, or else they are just groups."""
    noun = next(filter(None, map(entity_of, reversed(name_words(column)))), None)
    noun = noun or (f"{quote(column)} group" if quoting else "group")
    return noun if n == 1 else _IRREGULAR.get(noun, f"{noun}s")
