"""The words by which a column's name says what it holds."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Labels

IDENTIFIER = _words("id uuid guid key identifier pk pid uid mrn")
SERIAL = _words("no nr num number # code index idx row ref serial")
CONTACT = _words("name surname email phone address url")
LABEL = IDENTIFIER | SERIAL | {"name"}
# Quantities that may happen to count 1, 2, 3 down the file.
MEASURE = _words("x age dose rank rk size score year years value")

# People and free text. The encoder reads these, so they are part of the work file's format.

PERSONAL_NAME = _words("surname forename firstname lastname fullname")
WHOSE_NAME = _words(
    "first last full given family customer client patient employee respondent passenger student "
    "member contact person user player"
)
NOTE = _words(
    "comment comments note notes description remarks text review feedback message complaint"
)

# Individuals

INDIVIDUAL = _words(
    "account animal athlete author batch borrower center centre child client clinic company "
    "customer device doctor donor driver employee family farm firm hospital household individual "
    "machine member mouse operator participant patient person player plot pupil rat respondent "
    "school sensor session shop site speaker specimen store student subject supplier teacher user "
    "visitor worker writer"
)

# Time

CALENDAR_PARTS = {
    "year": _words("year yr yyyy jahr année annee año anno"),
    "month": _words("month mnth mon mth mm monat mois mes mese"),
    "day": _words("day dy dd dom dayofmonth tag jour día dia giorno"),
    "hour": _words("hour hr hh stunde heure hora ora"),
}

# What is predicted

CLASS = _words("class classes label species diagnosis")
TARGET = CLASS | _words("target outcome response")
EVENT = _words(
    "churn churned survived attrition exited fraud default defaulted won approved converted "
    "cancelled canceled died passed result"
)
AMOUNT = _words("price quality sales revenue salary rating mpg charges")
LAST_COLUMN = _words("y type status grade score income satisfaction")
