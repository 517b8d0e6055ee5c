"""Medicines, their side effects, diseases and trials."""

from benchmarks.example_data.base import CC0, CC_BY, Made, day, flat, groups, named, thing, things

DRUGS = groups(
    analgesics="aspirin, ibuprofen, naproxen, paracetamol, codeine, morphine, diclofenac",
    antibiotics="amoxicillin, doxycycline, erythromycin, ciprofloxacin, rifampicin, vancomycin",
    cardiovascular_drugs="atenolol, ramipril, amlodipine, warfarin, digoxin, simvastatin, losartan",
    respiratory_drugs="salbutamol, budesonide, montelukast, theophylline, cetirizine, tiotropium",
    metabolic_drugs="metformin, insulin, gliclazide, levothyroxine, allopurinol, carbimazole",
)
DISEASES = groups(
    musculoskeletal="arthritis, migraine, sciatica, osteoporosis, tendinitis, fibromyalgia",
    infectious="tuberculosis, cholera, sepsis, meningitis, cellulitis, tetanus",
    cardiovascular="hypertension, angina, arrhythmia, thrombosis, stroke, heart failure",
    pulmonary="asthma, bronchitis, emphysema, hay fever, cystic fibrosis, pleurisy",
    endocrine="diabetes, gout, hypothyroidism, obesity, acromegaly, rickets",
)
TREATS = {
    drug: ills
    for drugs, ills in zip(DRUGS.values(), DISEASES.values(), strict=True)
    for drug in drugs
}
SYMPTOMS = flat(
    groups(
        common="nausea, headache, dizziness, rash, fatigue, insomnia, cough, dry mouth, itching",
        rare="tremor, fever, cramp, blurred vision, palpitations, tinnitus, jaundice, swelling",
    )
)


def medicines(slug, rng):
    for heading, drugs in DRUGS.items():
        yield named(slug, heading, "schema:DrugClass", {"schema:drug": things(slug, drugs)})
        for drug in drugs:
            facts = {
                "schema:activeIngredient": drug,
                "schema:drugClass": thing(slug, heading),
                "schema:dosageForm": rng.choice(["tablet", "capsule", "injection", "syrup"]),
                "schema:administrationRoute": rng.choice(["oral", "intravenous"]),
                "schema:interactingDrug": things(slug, sorted(set(rng.sample(drugs, 3)) - {drug})),
            }
            yield named(slug, drug, "schema:Drug", facts)


def side_effects(slug, rng):
    for symptom in SYMPTOMS:
        yield named(slug, symptom, "schema:MedicalSymptom")
    for drug in flat(DRUGS):
        facts = {
            "owl:sameAs": thing("medicines", drug),
            "schema:activeIngredient": drug,
            "schema:adverseOutcome": things(slug, rng.sample(SYMPTOMS, 6)),
        }
        yield named(slug, drug, "schema:Drug", facts)


def disease_genes(slug, rng):
    for (heading, diseases), drugs in zip(DISEASES.items(), DRUGS.values(), strict=True):
        genes = [f"{heading[:3].upper()}{letter}1" for letter in "ABCDEFGH"]
        for gene in genes:
            linked = things(slug, rng.sample(diseases, 3))
            yield named(slug, gene, "schema:Gene", {"schema:associatedDisease": linked})
        for disease in diseases:
            facts = {
                "schema:drug": things("medicines", rng.sample(drugs, 2)),
                "schema:signOrSymptom": things("side-effects", rng.sample(SYMPTOMS, 1)),
                "schema:relevantSpecialty": heading,
            }
            yield named(slug, disease, "schema:MedicalCondition", facts)


def clinical_trials(slug, rng):
    drugs = rng.sample(flat(DRUGS), 20)
    yield from (named(slug, drug, "schema:Drug") for drug in drugs)
    yield from (named(slug, disease, "schema:MedicalCondition") for disease in flat(DISEASES))
    for number in range(1, 41):
        drug = rng.choice(drugs)
        facts = {
            "schema:studySubject": thing(slug, drug),
            "schema:healthCondition": thing(slug, rng.choice(TREATS[drug])),
            "schema:trialDesign": rng.choice(["randomised", "double-blind", "open"]),
            "dcterms:date": day(rng),
        }
        yield named(slug, f"Trial {number}", "schema:MedicalTrial", facts)


def pharmacy(slug, rng):
    for drug in rng.sample(flat(DRUGS), 24):
        facts = {
            "schema:activeIngredient": drug,
            "schema:dosageForm": rng.choice(["tablet", "capsule", "syrup"]),
            "schema:prescriptionStatus": rng.choice(["on prescription", "over the counter"]),
            "schema:adverseOutcome": rng.sample(SYMPTOMS, 2),
        }
        yield named(slug, drug, "schema:Drug", facts)


NEWCOMER = Made("pharmacy", "ttl", pharmacy)
DATASETS = [
    Made(
        "medicines",
        "ttl",
        medicines,
        "Medicines by drug class, with their active ingredients, dosage forms and interactions.",
        "medicine, drugs, pharmacology",
        CC_BY,
    ),
    Made(
        "side-effects",
        "nt.gz",
        side_effects,
        "Adverse reactions and symptoms that patients reported for common medicines.",
        "medicine, drugs, symptoms",
        CC0,
        {"medicines": "owl:sameAs"},
    ),
    Made(
        "disease-genes",
        "ttl",
        disease_genes,
        "Diseases, the genes associated with them, and the drugs that treat them.",
        "medicine, diseases, genes",
        CC_BY,
        {"medicines": "schema:drug"},
    ),
    Made(
        "clinical-trials",
        "jsonld",
        clinical_trials,
        "A register of clinical trials, each testing one drug on patients with one disease.",
        "medicine, drugs, trials",
    ),
]
