"""Writes one small synthetic table in every format, for the self-test. Needs odfpy and xlwt besides RoC.

python resources/make_samples.py
"""

import gzip
from pathlib import Path

import pandas as pd
import pyreadstat
import xlwt

FOLDER = Path(__file__).parent / "roc_resources" / "samples"
TABLE = pd.DataFrame(
    {
        "dose": [1.5, 2.5, None, 4.0, 1.5, 2.5],
        "site": ["Orléans", "Köln", "Orléans", "", "Köln", "Orléans"],
        "class": ["no", "no", "no", "yes", "yes", "yes"],
    }
)


def write_samples() -> None:
    FOLDER.mkdir(exist_ok=True)
    cases = TABLE.replace("", None).to_csv(index=False, header=False, na_rep="?")
    texts = {
        "csv": TABLE.to_csv(index=False),
        "tab": "dose\tsite\tclass\nc\td\td\n\t\tclass\n" + cases.replace(",", "\t"),
        "data": cases,
        "names": "no, yes.\ndose: continuous.\nsite: Köln, Orléans.\n",
        "arff": "@relation sample\n@attribute dose numeric\n@attribute site {Köln,Orléans}\n"
        f"@attribute class {{no,yes}}\n@data\n{cases}",
    }
    for ending, text in texts.items():
        (FOLDER / f"sample.{ending}").write_bytes(text.encode())
    (FOLDER / "sample.csv.gz").write_bytes(gzip.compress(texts["csv"].encode(), mtime=0))
    TABLE.to_csv(FOLDER / "sample.txt", index=False, sep=";", decimal=",", encoding="cp1252")
    TABLE.to_parquet(FOLDER / "sample.parquet", index=False)
    TABLE.to_excel(FOLDER / "sample.xlsx", index=False)
    TABLE.to_excel(FOLDER / "sample.ods", index=False)
    pyreadstat.write_sav(TABLE, FOLDER / "sample.sav")
    pyreadstat.write_dta(TABLE, FOLDER / "sample.dta")
    book = xlwt.Workbook()
    sheet = book.add_sheet("sample")
    for row, cells in enumerate([list(TABLE), *TABLE.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, None if pd.isna(cell) else cell)
    book.save(FOLDER / "sample.xls")


if __name__ == "__main__":
    write_samples()
