"""Each kind of question on real studies, against limma. frozen/designs.R made the file, and names the versions."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mixsieve.analysis import Settings, Study
from mixsieve.analysis.samples import choose_samples
from mixsieve.io import read_matrix
from mixsieve.io.frames import sheet_in_frame
from mixsieve.model import fit_model
from mixsieve.preparation import log_cpm
from mixsieve.stats.moderated import moderated
from mixsieve.stats.scores import student

LIMMA = pd.read_csv(Path(__file__).parent / "frozen" / "designs.tsv.gz", sep="\t")
# The column of groups, the contrast, a column of numbers, and a second factor.
STUDIES = {
    "u95/estrogen_rma": ("group", ("present", "absent"), "time_h", "time_h"),
    "counts/fu_mammary": ("cell_type", ("luminal", "basal"), "stage", "status"),
    "counts/fission": ("strain", ("wt", "mut"), "minute", "minute"),
}


@cache
def opened(folder, name):
    matrix, sheet = (
        read_matrix(folder / f"{name}.tsv.gz"),
        pd.read_csv(folder / f"{name}.samples.tsv", sep="\t"),
    )
    if "status" in sheet:
        sheet["stage"] = sheet["status"].map({"virgin": 1, "pregnant": 2, "lactate": 3})
    values = matrix.to_frame()[sheet["sample"]].to_numpy()
    values = log_cpm(values)[(values > 5).all(axis=1)] if name.startswith("counts") else values
    return Study(matrix, sheet_in_frame(sheet)(matrix.samples)), values[:3000]


@pytest.mark.parametrize(("name", "question", "flaw"), LIMMA.groupby(["study", "question", "flaw"]).groups)
def test_coefficients_and_p_values_match_limma(real_data, name, question, flaw):
    (study, values), (group, contrast, number, factor) = opened(real_data, name), STUDIES[name]
    options = {
        "covariate": {"group": group, "contrasts": [contrast], "covariates": number},
        "trend": {"trend": number, "blocks": group},
        "anova": {"group": (group, factor), "anova": True},
        "interaction": {"group": group, "contrasts": [contrast], "by": factor},
    }
    design = choose_samples(study, Settings(**options[question])).design
    rows, columns = np.indices(values.shape) + 1
    if flaw in ("gaps", "both"):
        values = np.where((7 * rows + 3 * columns) % 41, values, np.nan)
    order = [study.sheet.samples.index(sample) for sample in design.samples]
    weights = np.exp(np.sin(rows * columns))[:, order] if flaw in ("weights", "both") else None
    effects = fit_model(values[:, order], design, weights).effects[-1]

    limma = LIMMA.query("study == @name and question == @question and flaw == @flaw")
    if effects.signed:
        assert_allclose(effects.difference[limma.row], limma.coefficient, rtol=1e-6)
    assert_allclose(student(effects).p_value[limma.row], limma.plain, rtol=1e-6)
    assert_allclose(moderated(effects).p_value[limma.row], limma.moderated, rtol=1e-6)
