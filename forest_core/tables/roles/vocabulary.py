"""The words by which a column's name says what it holds."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Labels

IDENTIFIER = _words("id uuid guid key identifier pk pid uid mrn seqn")
SERIAL = _words("no nr num number # code index idx row ref serial")
CONTACT = _words("name surname email phone address url")
LABEL = IDENTIFIER | SERIAL | {"name"}
# Quantities that may happen to count 1, 2, 3 down the file.
MEASURE = _words("x age dose rank ranking rk place position finish size score year years value")
# What R, pandas and SAS call the labels of the rows that they export.
ROW_NAMES = frozenset({"rownames", "row names", "rowname", "row name", "rowid", "unnamed 0"})
# What a row can be one of. Events have a date of their own; things may be seen on many dates.
OCCASION = _words(
    "accident admission application appointment booking call claim complaint crash delivery "
    "earthquake flight game incident inspection invoice match order payment purchase reservation "
    "review ride session shipment ticket transaction trip visit"
)
PERSON = _words(
    "applicant athlete baby borrower buyer candidate child client customer donor driver employee "
    "guest member participant passenger patient person player policyholder pupil resident "
    "respondent student subject subscriber teacher tenant user visitor volunteer voter worker"
)
THING = (
    OCCASION
    | PERSON
    | _words(
        "account animal apartment article bank bird book building business campaign car cat city "
        "college company contract country county course cow device diamond district dog farm film "
        "firm flower home horse hospital hotel house household item laptop listing loan machine "
        "movie mushroom penguin plant policy product project property recipe restaurant school "
        "shop song specimen store supplier team town university vehicle wine"
    )
)
SHORT_FOR = {"cust": "customer", "emp": "employee", "acct": "account", "txn": "transaction"}

# People and free text. The encoder reads these, so they are part of the work file's format.

PERSONAL_NAME = _words("surname forename firstname lastname fullname")
WHOSE_NAME = _words(
    "first last full given family customer client patient employee respondent passenger student "
    "member contact person user player"
)
NOTE = _words(
    "comment comments note notes description remarks text review feedback message complaint"
)

# Groups

# Those who are measured again and again, and of whom more will come.
INDIVIDUAL = PERSON | _words(
    "animal assessor bird calf cat chick contestant cow dog fish horse individual infant judge "
    "lamb listener monkey mother mouse observer panelist pig plant professor rabbit rat rater "
    "sheep speaker specimen taster tree writer"
)
GROUP_SHORT_FOR = SHORT_FOR | {
    "subj": "subject",
    "sub": "subject",
    "pat": "patient",
    "pt": "patient",
    "ind": "individual",
    "indiv": "individual",
    "resp": "respondent",
    "prof": "professor",
    "who": "person",
    "hh": "household",
    "fam": "family",
    "sch": "school",
}
# What holds several of them, or makes their measurements alike.
CLUSTER = _words(
    "account author batch block cage center centre classroom clinic cluster couple device doctor "
    "family farm herd hospital household lab laboratory litter machine nest operator pair plot "
    "replicate school sensor session site tank therapist village"
)
# What runs through a calendar, and will still be there next year.
PLACE = _words(
    "airline airport bank branch city company country county district firm item market nation "
    "outlet product province route shop sku state station store supplier team town warehouse"
)
# Sorts of thing, which new rows will share.
KIND = _words(
    "brand breed category class color colour department diet education genus grade group industry "
    "job level make manufacturer model neighborhood neighbourhood occupation position postal "
    "postcode race reason region sector species sport status treatment type variety zip"
)
QUANTITY = MEASURE | _words(
    "amount col column count height income length n price total weight width y"
)

# Time

CALENDAR_PARTS = {
    "year": _words("year yr yyyy jahr année annee año anno"),
    "quarter": _words("quarter qtr quartal trimestre"),
    "month": _words("month mnth mon mth mm monat mois mes mese"),
    "day": _words("day dy dd dom dayofmonth tag jour día dia giorno"),
    "hour": _words("hour hr hh stunde heure hora ora"),
}
TIME = _words("date datetime day month period quarter season t time timestamp trend week year yr")
# What counts the measurements of one individual.
WAVE = TIME | _words(
    "age days episode followup hour hours minutes months obs observation occasion phase rep "
    "replicate round session step trial visit wave weeks years"
)
NOT_THE_ROWS_TIME = _words(
    "birth birthday birthdate born build built cohort dob founded model remod"
)

# What is predicted

CLASS = _words("class classes label species diagnosis")
TARGET = CLASS | _words("target outcome response resp result dependent")
# Things that happen or not, and choices.
EVENT = _words(
    "absent accepted admit admitted alive approval approved arrested attrition bankrupt bought "
    "buy callback canceled cancelled cancer choice chosen churn churned clicked completed "
    "conversion converted correct cured dead death deceased decision default defaulted defect "
    "defective delinquent denied deny diabetes died disease dropout employed enrolled event "
    "exited failed failure fraud fraudulent graduated hired ill improved infected insured late "
    "left malignant paid participation passed presence present promoted purchase purchased "
    "readmitted recommend recovered recurrence rejected relapse released remission renewed "
    "resigned responded retained returned sold spam stroke subscribed success successful surv "
    "survival survived switched terminated verdict vote voted win winner won"
)
# Quantities that a table is usually collected to explain.
AMOUNT = _words(
    "abundance accidents accuracy admissions attendance biomass births cases casualties charges "
    "citations claims cnt conc concentration consumption crimes deaths demand earnings efficiency "
    "emissions eval evaluation expectancy expenditure fare fatalities growth medv mortality mpg "
    "price productivity profit progression quality rating reaction rent rentals return revenue "
    "ridership rt salary sales satisfaction spend strength throughput tip turnover viewers visits "
    "wage yield"
)
SOLD = _words("consumption demand output quantity revenue sales")  # a price explains these
# Often the outcome, and often only a predictor of it.
RESULT = _words(
    "activity amount anomaly balance calories change close cost count crime damage delay "
    "depression diameter duration employment energy errors fertility freq frequency gain goals "
    "gpa hardness height incidence income injury len length level lifetime loss mark marks mass "
    "orders output pain pay percent performance points power pressure prob probability production "
    "proportion qty quantity rain rainfall rate recovery risk score severity sleep speed temp "
    "temperature unemployment units uptake use value volume votes weight wgt wins wt"
)
VERDICT = _words("answer category direction grade group state status type")  # if it holds classes
SUMMING_UP = _words("combined final overall post total")
# What is known beforehand: who and where, the design of an experiment, and earlier values.
GIVEN = _words(
    "age area arm base baseline batch black block brand children city cohort color colour "
    "condition continent country county dataset department district dose edu educ education "
    "ethnic ethnicity exper experience exposure female fold gender group grp hisp hispanic "
    "holiday industry initial kids lag lagged language lat latitude list lng location lon long "
    "longitude male marital married method minority nationality nonwhite occupation orig original "
    "plot pop population postcode pre prev previous prior race region religion rep replicate "
    "sample schooling season sector sex site size source split start state tenure treat treatment "
    "trials trt tx unit urban variety weekend white zip"
)
WHEN = _words(
    "date day hour month period qtr quarter round t time timestamp trend visit wave week weekday "
    "year yr"
)
