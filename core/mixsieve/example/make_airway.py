"""Makes the RNA-seq example, from the `airway.h5ad` in the source archive of InMoose 0.9.1. It needs h5py.

Run it in this folder: make_airway.py H5AD
"""

import gzip
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd

if __name__ == "__main__":
    with import_module("h5py").File(sys.argv[1]) as file:
        donor, treatment = (
            file[f"obs/{name}/categories"].asstr()[:][file[f"obs/{name}/codes"][:]]
            for name in ("cell", "dex")
        )
        sheet = pd.DataFrame({"group": treatment, "donor": donor}).replace({"trt": "dex", "untrt": "control"})
        sheet.insert(0, "sample", sheet["donor"] + "_" + sheet["group"])
        counts = pd.DataFrame(file["X"][:].T.astype(int), file["var/_index"].asstr()[:], sheet["sample"])
    text = counts[counts.any(axis=1)].to_csv(sep="\t", index_label="gene", lineterminator="\n")
    Path("airway.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    sheet.to_csv("airway.samples.tsv", sep="\t", index=False, lineterminator="\n")
